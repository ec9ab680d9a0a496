// Output 3 of 6 lies exactly on input 7 of 14, but takes input 6.
// TARGET: tf/x86_64/xla
// INPUT: dense<[[[[0.5], [1.5], [2.5], [3.5], [4.5], [5.5], [6.5], [7.5], [8.5], [9.5], [10.5], [11.5], [12.5], [13.5]]]]> : tensor<1x1x14x1xf64>
// EXPECT: dense<[[[[0.5], [2.5], [4.5], [7.5], [9.5], [11.5]]]]> : tensor<1x1x6x1xf64>
func.func @main(%0: tensor<1x1x14x1xf64>) -> tensor<1x1x6x1xf64> {
  %1 = "tf.Const"() {value = dense<[1, 6]> : tensor<2xi32>} : () -> tensor<2xi32>
  %2 = "tf.ResizeNearestNeighbor"(%0, %1) {align_corners = false, half_pixel_centers = false} : (tensor<1x1x14x1xf64>, tensor<2xi32>) -> tensor<1x1x6x1xf64>
  return %2 : tensor<1x1x6x1xf64>
}
