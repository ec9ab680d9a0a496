// Found on tf/x86_64/grappler, version 2.21.0: mismatch.
// TARGET: tf/x86_64/grappler
// INPUT: dense<0x7FC00000> : tensor<1xf32>, dense<1.0> : tensor<1xf32>
// EXPECT: dense<true> : tensor<1xi1>
func.func @main(%0: tensor<1xf32>, %1: tensor<1xf32>) -> tensor<1xi1> {
  %2 = "tf.Less"(%0, %1) : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xi1>
  %3 = "tf.LogicalNot"(%2) : (tensor<1xi1>) -> tensor<1xi1>
  return %3 : tensor<1xi1>
}
