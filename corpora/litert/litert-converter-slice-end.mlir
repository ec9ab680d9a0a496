// Found on litert/aarch64/xnnpack, version 2.4.1 (converter 0.5.0): rejected.
// TARGET: litert/aarch64/xnnpack
// INPUT: dense<[5.0, 4.5, 4.5, -2.0, -6.0, -1.5, -3.5, -1.25, 5.5]> : tensor<9xf32>
// EXPECT: dense<5.5> : tensor<1xf32>
func.func @main(%0: tensor<9xf32>) -> tensor<1xf32> {
  %1 = "tf.Const"() {value = dense<8> : tensor<1xi64>} : () -> tensor<1xi64>
  %2 = "tf.Const"() {value = dense<21> : tensor<1xi64>} : () -> tensor<1xi64>
  %3 = "tf.Const"() {value = dense<1> : tensor<1xi64>} : () -> tensor<1xi64>
  %4 = "tf.StridedSlice"(%0, %1, %2, %3) {begin_mask = 0 : i64, end_mask = 0 : i64, ellipsis_mask = 0 : i64, new_axis_mask = 0 : i64, shrink_axis_mask = 0 : i64} : (tensor<9xf32>, tensor<1xi64>, tensor<1xi64>, tensor<1xi64>) -> tensor<1xf32>
  return %4 : tensor<1xf32>
}
