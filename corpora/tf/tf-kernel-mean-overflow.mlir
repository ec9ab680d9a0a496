// Found on tf/x86_64/kernels, version 2.21.0: mismatch.
// TARGET: tf/x86_64/kernels
// INPUT: dense<11367605660146091192> : tensor<2x2x1xui64>
// EXPECT: dense<11367605660146091192> : tensor<2x1x1xui64>
func.func @main(%0: tensor<2x2x1xui64>) -> tensor<2x1x1xui64> {
  %1 = "tf.Const"() {value = dense<[2, -2]> : tensor<2xi64>} : () -> tensor<2xi64>
  %2 = "tf.Mean"(%0, %1) {keep_dims = true} : (tensor<2x2x1xui64>, tensor<2xi64>) -> tensor<2x1x1xui64>
  return %2 : tensor<2x1x1xui64>
}
