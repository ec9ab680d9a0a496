// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/reference
// INPUT: dense<1.0> : tensor<1x2x2x6xf32>
// EXPECT: dense<1.0> : tensor<1x1x2x1xf32>
func.func @main(%0: tensor<1x2x2x6xf32>) -> tensor<1x1x2x1xf32> {
  %1 = "tf.Const"() {value = dense<[0, 1, 0, 5]> : tensor<4xi64>} : () -> tensor<4xi64>
  %2 = "tf.Const"() {value = dense<[3, 264, 2, 9]> : tensor<4xi64>} : () -> tensor<4xi64>
  %3 = "tf.Const"() {value = dense<1> : tensor<4xi64>} : () -> tensor<4xi64>
  %4 = "tf.StridedSlice"(%0, %1, %2, %3) {begin_mask = 0 : i64, end_mask = 0 : i64, ellipsis_mask = 1 : i64, new_axis_mask = 0 : i64, shrink_axis_mask = 0 : i64} : (tensor<1x2x2x6xf32>, tensor<4xi64>, tensor<4xi64>, tensor<4xi64>) -> tensor<1x1x2x1xf32>
  return %4 : tensor<1x1x2x1xf32>
}
