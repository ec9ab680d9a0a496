// Found on tf/x86_64/grappler, version 2.21.0: rejected.
// TARGET: tf/x86_64/grappler
// INPUT: dense<[[[[-4.0]], [[-3.0]]], [[[4.0]], [[-1.0]]]]> : tensor<2x2x1x1xf32>, dense<[[[[-3.0, -2.0]]], [[[1.0, -2.0]]]]> : tensor<2x1x1x2xf32>, dense<2.0> : tensor<1xf32>
// EXPECT: dense<[[[[11.0, 16.0]]], [[[-11.0, -4.0]]]]> : tensor<2x1x1x2xf32>
func.func @main(%0: tensor<2x2x1x1xf32>, %1: tensor<2x1x1x2xf32>, %2: tensor<1xf32>) -> tensor<2x1x1x2xf32> {
  %3 = "tf.DepthwiseConv2dNative"(%0, %1) {dilations = [1 : i64, 1 : i64, 1 : i64, 1 : i64], strides = [1 : i64, 2 : i64, 2 : i64, 1 : i64], padding = "VALID"} : (tensor<2x2x1x1xf32>, tensor<2x1x1x2xf32>) -> tensor<2x1x1x2xf32>
  %4 = "tf.BiasAdd"(%3, %2) {data_format = "NCHW"} : (tensor<2x1x1x2xf32>, tensor<1xf32>) -> tensor<2x1x1x2xf32>
  return %4 : tensor<2x1x1x2xf32>
}
