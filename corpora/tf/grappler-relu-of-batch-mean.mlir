// Grappler fuses a Relu of the mean of a batch into the normalisation, as if it took the first result.
// TARGET: tf/x86_64/grappler
// INPUT: dense<1.0> : tensor<1x1x1x1xf32>, dense<1.0> : tensor<1xf32>, dense<1.0> : tensor<1xf32>, dense<1.0> : tensor<1xf32>
// EXPECT: dense<1.0> : tensor<1xf32>
func.func @main(%0: tensor<1x1x1x1xf32>, %1: tensor<1xf32>, %2: tensor<1xf32>, %3: tensor<1xf32>) -> tensor<1xf32> {
  %4, %5, %6, %7, %8, %9 = "tf.FusedBatchNormV3"(%0, %2, %2, %1, %3) {data_format = "NHWC", is_training = true, epsilon = 0.0001 : f32} : (tensor<1x1x1x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> (tensor<1x1x1x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>)
  %10 = "tf.Relu"(%5) : (tensor<1xf32>) -> tensor<1xf32>
  return %10 : tensor<1xf32>
}
