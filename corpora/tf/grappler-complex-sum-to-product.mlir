// Found on tf/x86_64/grappler, version 2.21.0: mismatch.
// TARGET: tf/x86_64/grappler
// INPUT: dense<(0x7F800000, 0.0)> : tensor<1x1x1xcomplex<f32>>
// EXPECT: dense<(0x7F800000, 0.0)> : tensor<1x1x1xcomplex<f32>>
func.func @main(%0: tensor<1x1x1xcomplex<f32>>) -> tensor<1x1x1xcomplex<f32>> {
  %1 = "tf.AddN"(%0, %0) : (tensor<1x1x1xcomplex<f32>>, tensor<1x1x1xcomplex<f32>>) -> tensor<1x1x1xcomplex<f32>>
  return %1 : tensor<1x1x1xcomplex<f32>>
}
