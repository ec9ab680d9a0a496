// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): inaccurate.
// TARGET: litert/x86_64/reference
// INPUT: dense<1.0> : tensor<1x1x1x5xf32>
// EXPECT: dense<0.44444445> : tensor<1x1x1x5xf32>
func.func @main(%0: tensor<1x1x1x5xf32>) -> tensor<1x1x1x5xf32> {
  %1 = "tfl.local_response_normalization"(%0) {radius = 4 : i32, bias = 1.0 : f32, alpha = 0.25 : f32, beta = 1.0 : f32} : (tensor<1x1x1x5xf32>) -> tensor<1x1x1x5xf32>
  return %1 : tensor<1x1x1x5xf32>
}
