// Found on iree/x86_64/host, version 3.14.0: mismatch.
// TARGET: iree/x86_64/host
// INPUT: dense<0.0> : tensor<1x1xf32>, dense<0.0> : tensor<f32>
// EXPECT: dense<0.0> : tensor<1x1xf32>
func.func @main(%0: tensor<1x1xf32>, %1: tensor<f32>) -> tensor<1x1xf32> {
  %2 = "chlo.broadcast_atan2"(%0, %1) : (tensor<1x1xf32>, tensor<f32>) -> tensor<1x1xf32>
  return %2 : tensor<1x1xf32>
}
