// Found on tf/x86_64/xla, version 2.21.0: mismatch.
// TARGET: tf/x86_64/xla
// INPUT: dense<-1760606227> : tensor<1x1x1x1xi32>
// EXPECT: dense<-1760606227> : tensor<1x6x1x1xi32>
func.func @main(%0: tensor<1x1x1x1xi32>) -> tensor<1x6x1x1xi32> {
  %1 = "tf.Const"() {value = dense<[6, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %2 = "tf.ResizeNearestNeighbor"(%0, %1) {align_corners = true, half_pixel_centers = false} : (tensor<1x1x1x1xi32>, tensor<2xi32>) -> tensor<1x6x1x1xi32>
  return %2 : tensor<1x6x1x1xi32>
}
