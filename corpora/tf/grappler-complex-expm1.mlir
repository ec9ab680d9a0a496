// Found on tf/x86_64/grappler, version 2.21.0: inaccurate.
// TARGET: tf/x86_64/grappler
// INPUT: dense<(-4.75, -5.25)> : tensor<1xcomplex<f64>>
// EXPECT: dense<(-0.9955695925329591, 0.007431239436573698)> : tensor<1xcomplex<f64>>
func.func @main(%0: tensor<1xcomplex<f64>>) -> tensor<1xcomplex<f64>> {
  %1 = "tf.Exp"(%0) : (tensor<1xcomplex<f64>>) -> tensor<1xcomplex<f64>>
  %2 = "tf.Const"() {value = dense<(1.0, 0.0)> : tensor<1xcomplex<f64>>} : () -> tensor<1xcomplex<f64>>
  %3 = "tf.Sub"(%1, %2) : (tensor<1xcomplex<f64>>, tensor<1xcomplex<f64>>) -> tensor<1xcomplex<f64>>
  return %3 : tensor<1xcomplex<f64>>
}
