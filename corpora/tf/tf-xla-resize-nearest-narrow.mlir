// Found on tf/x86_64/xla, version 2.22.1: mismatch.
// TARGET: tf/x86_64/xla
// INPUT: dense<[[[[1.0]], [[1.0]], [[1.0]], [[1.0]], [[1.0]], [[1.0]], [[0.0]]]]> : tensor<1x7x1x1xbf16>
// EXPECT: dense<[[[[1.0]], [[1.0]], [[1.0]], [[1.0]], [[1.0]], [[1.0]], [[1.0]], [[1.0]], [[1.0]], [[1.0]], [[1.0]], [[1.0]], [[1.0]], [[1.0]], [[1.0]], [[1.0]], [[1.0]], [[1.0]], [[1.0]], [[1.0]], [[1.0]], [[1.0]], [[0.0]], [[0.0]]]]> : tensor<1x24x1x1xbf16>
func.func @main(%0: tensor<1x7x1x1xbf16>) -> tensor<1x24x1x1xbf16> {
  %1 = "tf.Const"() {value = dense<[24, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %2 = "tf.ResizeNearestNeighbor"(%0, %1) {align_corners = true, half_pixel_centers = false} : (tensor<1x7x1x1xbf16>, tensor<2xi32>) -> tensor<1x24x1x1xbf16>
  return %2 : tensor<1x24x1x1xbf16>
}
