// Found on tf/x86_64/kernels, version 2.21.0: mismatch.
// TARGET: tf/x86_64/kernels
// INPUT: dense<3.0> : tensor<1xf32>, dense<1.0> : tensor<1xf32>
// EXPECT: dense<false> : tensor<1xi1>
func.func @main(%0: tensor<1xf32>, %1: tensor<1xf32>) -> tensor<1xi1> {
  %2 = "tf.ApproximateEqual"(%0, %1) {tolerance = 2.0 : f32} : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xi1>
  return %2 : tensor<1xi1>
}
