// Found on tf/x86_64/grappler, version 2.21.0: mismatch.
// TARGET: tf/x86_64/grappler
// INPUT: dense<1.0> : tensor<1xf32>
// EXPECT: dense<3.0> : tensor<1xf32>
func.func @main(%0: tensor<1xf32>) -> tensor<1xf32> {
  %1 = "tf.Const"() {value = dense<3.0> : tensor<f32>} : () -> tensor<f32>
  %2 = "tf.Mul"(%0, %1) : (tensor<1xf32>, tensor<f32>) -> tensor<1xf32>
  %3 = "tf.Maximum"(%0, %2) : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  return %3 : tensor<1xf32>
}
