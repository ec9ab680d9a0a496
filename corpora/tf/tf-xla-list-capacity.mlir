// Found on tf/x86_64/xla, version 2.21.0: mismatch.
// TARGET: tf/x86_64/xla
// INPUT: dense<1.0> : tensor<1x1xf32>, dense<1.0> : tensor<1x1xf32>, dense<1.0> : tensor<1x1xf32>
// EXPECT: dense<1.0> : tensor<3x1x1xf32>
func.func @main(%0: tensor<1x1xf32>, %1: tensor<1x1xf32>, %2: tensor<1x1xf32>) -> tensor<3x1x1xf32> {
  %3 = "tf.Const"() {value = dense<1> : tensor<2xi32>} : () -> tensor<2xi32>
  %4 = "tf.Const"() {value = dense<7> : tensor<i32>} : () -> tensor<i32>
  %5 = "tf.EmptyTensorList"(%3, %4) : (tensor<2xi32>, tensor<i32>) -> tensor<!tf_type.variant<tensor<64x15xf32>>>
  %6 = "tf.TensorListPushBack"(%5, %0) : (tensor<!tf_type.variant<tensor<64x15xf32>>>, tensor<1x1xf32>) -> tensor<!tf_type.variant<tensor<64x15xf32>>>
  %7 = "tf.TensorListPushBack"(%6, %1) : (tensor<!tf_type.variant<tensor<64x15xf32>>>, tensor<1x1xf32>) -> tensor<!tf_type.variant<tensor<64x15xf32>>>
  %8 = "tf.TensorListPushBack"(%7, %2) : (tensor<!tf_type.variant<tensor<64x15xf32>>>, tensor<1x1xf32>) -> tensor<!tf_type.variant<tensor<64x15xf32>>>
  %9 = "tf.TensorListStack"(%8, %3) : (tensor<!tf_type.variant<tensor<64x15xf32>>>, tensor<2xi32>) -> tensor<3x1x1xf32>
  return %9 : tensor<3x1x1xf32>
}
