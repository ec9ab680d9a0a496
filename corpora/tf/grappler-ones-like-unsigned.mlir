// Found on tf/x86_64/grappler, version 2.21.0: mismatch.
// TARGET: tf/x86_64/grappler
// INPUT: dense<7> : tensor<1xui64>
// EXPECT: dense<1> : tensor<1xui64>, dense<7> : tensor<1xui64>
func.func @main(%0: tensor<1xui64>) -> (tensor<1xui64>, tensor<1xui64>) {
  %1 = "tf.OnesLike"(%0) : (tensor<1xui64>) -> tensor<1xui64>
  return %1, %0 : tensor<1xui64>, tensor<1xui64>
}
