// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/reference
// INPUT: dense<0x7F800000> : tensor<1xf32>
// EXPECT: dense<0x7FC00000> : tensor<1xf32>
func.func @main(%0: tensor<1xf32>) -> tensor<1xf32> {
  %1 = "tf.Softsign"(%0) : (tensor<1xf32>) -> tensor<1xf32>
  return %1 : tensor<1xf32>
}
// -----
// TARGET: litert/x86_64/reference
// INPUT: dense<0x7F800000> : tensor<4x8x1x3xf32>, dense<1.0> : tensor<4x8x1x3xf32>
// EXPECT: dense<0x7F800000> : tensor<4x8x1x3xf32>
func.func @main(%0: tensor<4x8x1x3xf32>, %1: tensor<4x8x1x3xf32>) -> tensor<4x8x1x3xf32> {
  %2 = "tf.VarHandleOp"() {container = "", shared_name = "v0"} : () -> tensor<!tf_type.resource<tensor<4x8x1x3xf32>>>
  "tf.AssignVariableOp"(%2, %0) : (tensor<!tf_type.resource<tensor<4x8x1x3xf32>>>, tensor<4x8x1x3xf32>) -> ()
  "tf.AssignAddVariableOp"(%2, %1) : (tensor<!tf_type.resource<tensor<4x8x1x3xf32>>>, tensor<4x8x1x3xf32>) -> ()
  %3 = "tf.ReadVariableOp"(%2) : (tensor<!tf_type.resource<tensor<4x8x1x3xf32>>>) -> tensor<4x8x1x3xf32>
  return %3 : tensor<4x8x1x3xf32>
}
