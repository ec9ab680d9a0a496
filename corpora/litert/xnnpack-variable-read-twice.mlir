// XNNPACK crashes when an op takes the value of a variable as both of its operands.
// TARGET: litert/x86_64/xnnpack
// INPUT: dense<[[[3.5498116, -1.8693476], [2.394505, -1.3884842], [-1.0304191, -3.7049294]], [[3.753943, 0.047808524], [-1.9536973, -0.05563215], [-3.794412, 1.2612549]], [[2.2445123, -0.5226818], [-0.7006369, 3.3455842], [0.7448305, 0.16302097]], [[1.8624289, -3.397797], [0.31625977, 3.3514247], [0.91322064, 2.7617435]]]> : tensor<4x3x2xf32>
// EXPECT: dense<[[[7.099623, 0.0], [4.78901, 0.0], [0.0, 0.0]], [[7.507886, 0.09561705], [0.0, 0.0], [0.0, 2.5225098]], [[4.4890246, 0.0], [0.0, 6.6911683], [1.489661, 0.32604194]], [[3.7248578, 0.0], [0.63251954, 6.7028494], [1.8264413, 5.523487]]]> : tensor<4x3x2xf32>
func.func @main(%0: tensor<4x3x2xf32>) -> tensor<4x3x2xf32> {
  %1 = "tfl.var_handle"() {container = "", shared_name = "v0"} : () -> tensor<!tf_type.resource<tensor<4x3x2xf32>>>
  "tfl.assign_variable"(%1, %0) : (tensor<!tf_type.resource<tensor<4x3x2xf32>>>, tensor<4x3x2xf32>) -> ()
  %2 = "tfl.read_variable"(%1) : (tensor<!tf_type.resource<tensor<4x3x2xf32>>>) -> tensor<4x3x2xf32>
  %3 = "tfl.add"(%2, %2) {fused_activation_function = "RELU"} : (tensor<4x3x2xf32>, tensor<4x3x2xf32>) -> tensor<4x3x2xf32>
  return %3 : tensor<4x3x2xf32>
}
// -----
// TARGET: litert/x86_64/xnnpack
// INPUT: dense<[[[[0.0]]], [[[2.0]]], [[[-2.0]]], [[[3.0]]], [[[3.0]]], [[[1.0]]]]> : tensor<6x1x1x1xf32>, dense<0.0> : tensor<6x1x1x1xf32>
// EXPECT: dense<0.0> : tensor<6x1x1x1xf32>
func.func @main(%0: tensor<6x1x1x1xf32>, %1: tensor<6x1x1x1xf32>) -> tensor<6x1x1x1xf32> {
  %2 = "tf.VarHandleOp"() {container = "", shared_name = "v3"} : () -> tensor<!tf_type.resource<tensor<6x1x1x1xf32>>>
  "tf.AssignVariableOp"(%2, %0) : (tensor<!tf_type.resource<tensor<6x1x1x1xf32>>>, tensor<6x1x1x1xf32>) -> ()
  %3 = "tf.ReadVariableOp"(%2) : (tensor<!tf_type.resource<tensor<6x1x1x1xf32>>>) -> tensor<6x1x1x1xf32>
  "tf.AssignSubVariableOp"(%2, %3) : (tensor<!tf_type.resource<tensor<6x1x1x1xf32>>>, tensor<6x1x1x1xf32>) -> ()
  return %1 : tensor<6x1x1x1xf32>
}
