// Found on litert/x86_64/optimized, version 2.4.1 (converter 0.5.0): inaccurate.
// TARGET: litert/x86_64/optimized
// INPUT: dense<[[[[-259.69913, -0.006570467, 1.0]]]]> : tensor<1x1x1x3xf32>
// EXPECT: dense<[[[[-0.99998516, -2.5299742e-5, 0.57734615]]]]> : tensor<1x1x1x3xf32>
func.func @main(%0: tensor<1x1x1x3xf32>) -> tensor<1x1x1x3xf32> {
  %1 = "tfl.local_response_normalization"(%0) {radius = 1 : i32, bias = 2.0 : f32, alpha = 1.0 : f32, beta = 0.5 : f32} : (tensor<1x1x1x3xf32>) -> tensor<1x1x1x3xf32>
  return %1 : tensor<1x1x1x3xf32>
}
