// Grappler drops a TruncateDiv of floats by 1, and with it the truncation.
// TARGET: tf/x86_64/grappler
// INPUT: dense<2.5> : tensor<f64>
// EXPECT: dense<2.0> : tensor<f64>
func.func @main(%0: tensor<f64>) -> tensor<f64> {
  %1 = "tf.Const"() {value = dense<1.0> : tensor<f64>} : () -> tensor<f64>
  %2 = "tf.TruncateDiv"(%0, %1) : (tensor<f64>, tensor<f64>) -> tensor<f64>
  return %2 : tensor<f64>
}
