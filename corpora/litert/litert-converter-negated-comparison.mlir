// Found on litert/x86_64/optimized, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/optimized
// INPUT: dense<0x7FC00000> : tensor<f32>, dense<1.0> : tensor<f32>
// EXPECT: dense<true> : tensor<i1>
func.func @main(%0: tensor<f32>, %1: tensor<f32>) -> tensor<i1> {
  %2 = "tf.Less"(%0, %1) : (tensor<f32>, tensor<f32>) -> tensor<i1>
  %3 = "tf.LogicalNot"(%2) : (tensor<i1>) -> tensor<i1>
  return %3 : tensor<i1>
}
