// Grappler mistakes the shape of the gradient of a scale, and stacking it twice then fails.
// TARGET: tf/x86_64/grappler
// INPUT: dense<[[[[2.2439258], [-1.3503039]]]]> : tensor<1x1x2x1xf32>, dense<-2.6679385> : tensor<1xf32>, dense<-2.0573423> : tensor<1xf32>, dense<3.8259053> : tensor<1xf32>, dense<[[[[-0.1269311], [3.5870137]]]]> : tensor<1x1x2x1xf32>
// EXPECT: dense<1.0174712> : tensor<2x1xf32>
func.func @main(%0: tensor<1x1x2x1xf32>, %1: tensor<1xf32>, %2: tensor<1xf32>, %3: tensor<1xf32>, %4: tensor<1x1x2x1xf32>) -> tensor<2x1xf32> {
  %5, %6, %7, %8, %9 = "tf.FusedBatchNormGradV2"(%4, %0, %1, %2, %3) {is_training = false, epsilon = 0.0001 : f32} : (tensor<1x1x2x1xf32>, tensor<1x1x2x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> (tensor<1x1x2x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>)
  %10 = "tf.Pack"(%6, %6) {axis = 0 : i64} : (tensor<1xf32>, tensor<1xf32>) -> tensor<2x1xf32>
  return %10 : tensor<2x1xf32>
}
