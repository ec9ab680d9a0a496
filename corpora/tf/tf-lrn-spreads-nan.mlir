// LRN sums squares by a product with a band matrix, so one that overflows makes NaN of the channels outside its window.
// TARGET: tf/x86_64/kernels
// INPUT: dense<[[[[1.0, 1.0, 0x7FC00000], [1.0, 1.0, 1.0], [1.0, 1.0, 1.0]]]]> : tensor<1x1x3x3xf32>
// EXPECT: dense<[[[[0.57735026, 0.57735026, 0x7FC00000], [0.57735026, 0.57735026, 0.57735026], [0.57735026, 0.57735026, 0.57735026]]]]> : tensor<1x1x3x3xf32>
func.func @main(%0: tensor<1x1x3x3xf32>) -> tensor<1x1x3x3xf32> {
  %1 = "tf.LRN"(%0) {depth_radius = 0 : i64, bias = 2.0 : f32, alpha = 1.0 : f32, beta = 0.5 : f32} : (tensor<1x1x3x3xf32>) -> tensor<1x1x3x3xf32>
  return %1 : tensor<1x1x3x3xf32>
}
