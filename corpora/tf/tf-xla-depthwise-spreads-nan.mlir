// Found on tf/x86_64/xla, version 2.21.0: mismatch.
// TARGET: tf/x86_64/xla
// INPUT: dense<[[[[1.0, 1.0, 1.0, 0x7FF8000000000000]]]]> : tensor<1x1x1x4xf64>, dense<1.0> : tensor<1x1x4x1xf64>
// EXPECT: dense<[[[[1.0, 1.0, 1.0, 0x7FF8000000000000]]]]> : tensor<1x1x1x4xf64>
func.func @main(%0: tensor<1x1x1x4xf64>, %1: tensor<1x1x4x1xf64>) -> tensor<1x1x1x4xf64> {
  %2 = "tf.DepthwiseConv2dNative"(%0, %1) {dilations = [1 : i64, 1 : i64, 1 : i64, 1 : i64], strides = [1 : i64, 1 : i64, 1 : i64, 1 : i64], padding = "VALID"} : (tensor<1x1x1x4xf64>, tensor<1x1x4x1xf64>) -> tensor<1x1x1x4xf64>
  return %2 : tensor<1x1x1x4xf64>
}
