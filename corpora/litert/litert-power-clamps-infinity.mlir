// Found on litert/x86_64/xnnpack, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/xnnpack
// INPUT: dense<4.0> : tensor<f32>, dense<0x7F800000> : tensor<1xf32>
// EXPECT: dense<0x7F800000> : tensor<1xf32>
func.func @main(%0: tensor<f32>, %1: tensor<1xf32>) -> tensor<1xf32> {
  %2 = "tfl.pow"(%1, %0) : (tensor<1xf32>, tensor<f32>) -> tensor<1xf32>
  return %2 : tensor<1xf32>
}
