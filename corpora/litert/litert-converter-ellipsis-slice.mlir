// x[..., 1:3] has no elements, or all four columns with XNNPACK. With indices of i32 it is right.
// TARGET: litert/x86_64/reference
// INPUT: dense<[[0.0, 1.0, 2.0, 3.0], [4.0, 5.0, 6.0, 7.0]]> : tensor<2x4xf32>
// EXPECT: dense<[[1.0, 2.0], [5.0, 6.0]]> : tensor<2x2xf32>
func.func @main(%0: tensor<2x4xf32>) -> tensor<2x2xf32> {
  %1 = "tf.Const"() {value = dense<[0, 1]> : tensor<2xi64>} : () -> tensor<2xi64>
  %2 = "tf.Const"() {value = dense<[0, 3]> : tensor<2xi64>} : () -> tensor<2xi64>
  %3 = "tf.Const"() {value = dense<1> : tensor<2xi64>} : () -> tensor<2xi64>
  %4 = "tf.StridedSlice"(%0, %1, %2, %3) {begin_mask = 0 : i64, end_mask = 0 : i64, ellipsis_mask = 1 : i64, new_axis_mask = 0 : i64, shrink_axis_mask = 0 : i64} : (tensor<2x4xf32>, tensor<2xi64>, tensor<2xi64>, tensor<2xi64>) -> tensor<2x2xf32>
  return %4 : tensor<2x2xf32>
}
