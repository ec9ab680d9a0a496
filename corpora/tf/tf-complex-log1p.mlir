// Found on tf/x86_64/kernels, version 2.21.0: inaccurate.
// TARGET: tf/x86_64/kernels
// INPUT: dense<(0.0, 0.00893759323729447)> : tensor<1xcomplex<f64>>
// EXPECT: dense<(3.9938691296131846e-5, 0.008937355268677167)> : tensor<1xcomplex<f64>>
func.func @main(%0: tensor<1xcomplex<f64>>) -> tensor<1xcomplex<f64>> {
  %1 = "tf.Log1p"(%0) : (tensor<1xcomplex<f64>>) -> tensor<1xcomplex<f64>>
  return %1 : tensor<1xcomplex<f64>>
}
