// Found on litert/x86_64/xnnpack, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/xnnpack
// INPUT: dense<[[[[1.0], [1.0], [1.0]], [[1.0], [48.0], [1.0]], [[1.0], [0x7FC00000], [1.0]]]]> : tensor<1x3x3x1xf32>
// EXPECT: dense<0x7FC00000> : tensor<1x1x1x1xf32>
func.func @main(%0: tensor<1x3x3x1xf32>) -> tensor<1x1x1x1xf32> {
  %1 = "tfl.max_pool_2d"(%0) {filter_height = 3 : i32, filter_width = 3 : i32, stride_w = 1 : i32, stride_h = 1 : i32, padding = "VALID", fused_activation_function = "NONE"} : (tensor<1x3x3x1xf32>) -> tensor<1x1x1x1xf32>
  return %1 : tensor<1x1x1x1xf32>
}
