// Found on tf/x86_64/grappler, version 2.21.0: mismatch.
// TARGET: tf/x86_64/grappler
// INPUT: dense<7.0> : tensor<3x3xf32>
// EXPECT: dense<3.5> : tensor<3x3xf32>
func.func @main(%0: tensor<3x3xf32>) -> tensor<3x3xf32> {
  %1 = "tf.Const"() {value = dense<2.0> : tensor<3x3xf32>} : () -> tensor<3x3xf32>
  %2 = "tf.RealDiv"(%0, %1) : (tensor<3x3xf32>, tensor<3x3xf32>) -> tensor<3x3xf32>
  return %2 : tensor<3x3xf32>
}
