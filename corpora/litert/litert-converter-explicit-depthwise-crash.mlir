// Found on litert/x86_64/xnnpack, version 2.4.1 (converter 0.5.0): crash.
// TARGET: litert/x86_64/xnnpack
// INPUT: dense<-3.0> : tensor<1x1x1x1xf32>, dense<-2.5> : tensor<1x1x1x1xf32>
// EXPECT: dense<[[[[0.0], [0.0], [0.0], [0.0], [0.0]], [[0.0], [0.0], [7.5], [0.0], [0.0]], [[0.0], [0.0], [0.0], [0.0], [0.0]]]]> : tensor<1x3x5x1xf32>
func.func @main(%0: tensor<1x1x1x1xf32>, %1: tensor<1x1x1x1xf32>) -> tensor<1x3x5x1xf32> {
  %2 = "tf.DepthwiseConv2dNative"(%0, %1) {dilations = [1 : i64, 1 : i64, 1 : i64, 1 : i64], explicit_paddings = [0 : i64, 0 : i64, 1 : i64, 1 : i64, 2 : i64, 2 : i64, 0 : i64, 0 : i64], strides = [1 : i64, 1 : i64, 1 : i64, 1 : i64], padding = "EXPLICIT"} : (tensor<1x1x1x1xf32>, tensor<1x1x1x1xf32>) -> tensor<1x3x5x1xf32>
  return %2 : tensor<1x3x5x1xf32>
}
