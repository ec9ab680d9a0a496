// Under XLA the gradients of functions of complex numbers leave out the conjugate.
// TARGET: tf/x86_64/xla
// INPUT: dense<(1.0, 0.0)> : tensor<1xcomplex<f64>>, dense<(5.0, 2.0)> : tensor<1xcomplex<f64>>
// EXPECT: dense<(-32.5, 71.0)> : tensor<1xcomplex<f64>>
func.func @main(%0: tensor<1xcomplex<f64>>, %1: tensor<1xcomplex<f64>>) -> tensor<1xcomplex<f64>> {
  %2 = "tf.RsqrtGrad"(%1, %0) : (tensor<1xcomplex<f64>>, tensor<1xcomplex<f64>>) -> tensor<1xcomplex<f64>>
  return %2 : tensor<1xcomplex<f64>>
}
