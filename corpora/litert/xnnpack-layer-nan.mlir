// Found on litert/x86_64/xnnpack, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/xnnpack
// INPUT: dense<0x7FC00000> : tensor<1x1x1x1xf32>
// EXPECT: dense<0x7FC00000> : tensor<1x1x1x1xf32>
func.func @main(%0: tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32> {
  %1 = "tfl.average_pool_2d"(%0) {filter_height = 2 : i32, filter_width = 3 : i32, stride_w = 1 : i32, stride_h = 2 : i32, padding = "SAME", fused_activation_function = "NONE"} : (tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32>
  return %1 : tensor<1x1x1x1xf32>
}
