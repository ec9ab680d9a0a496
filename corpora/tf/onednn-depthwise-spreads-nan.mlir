// With oneDNN, a NaN in the input of a bf16 depthwise convolution reaches the result just before its window.
// TARGET: tf/x86_64/grappler
// INPUT: dense<[[[[1.0, 1.0, 1.0, 1.0], [1.0, 1.0, 1.0, 1.0], [1.0, 1.0, 1.0, 1.0], [0x7FC0, 1.0, 1.0, 1.0]]], [[[1.0, 1.0, 1.0, 1.0], [1.0, 1.0, 1.0, 1.0], [1.0, 1.0, 1.0, 1.0], [1.0, 1.0, 1.0, 1.0]]]]> : tensor<2x1x4x4xbf16>, dense<1.0> : tensor<1x3x4x2xbf16>
// EXPECT: dense<[[[[3.0, 3.0, 3.0, 3.0, 3.0, 3.0, 3.0, 3.0], [0x7FC0, 0x7FC0, 3.0, 3.0, 3.0, 3.0, 3.0, 3.0]]], [[[3.0, 3.0, 3.0, 3.0, 3.0, 3.0, 3.0, 3.0], [3.0, 3.0, 3.0, 3.0, 3.0, 3.0, 3.0, 3.0]]]]> : tensor<2x1x2x8xbf16>
func.func @main(%0: tensor<2x1x4x4xbf16>, %1: tensor<1x3x4x2xbf16>) -> tensor<2x1x2x8xbf16> {
  %2 = "tf.DepthwiseConv2dNative"(%0, %1) {dilations = [1 : i64, 1 : i64, 1 : i64, 1 : i64], strides = [1 : i64, 1 : i64, 1 : i64, 1 : i64], padding = "VALID"} : (tensor<2x1x4x4xbf16>, tensor<1x3x4x2xbf16>) -> tensor<2x1x2x8xbf16>
  return %2 : tensor<2x1x2x8xbf16>
}
