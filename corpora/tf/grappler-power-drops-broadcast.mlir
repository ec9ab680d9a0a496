// A rejected on tf/x86_64/grappler, version 2.21.0.
// TARGET: tf/x86_64/grappler
// INPUT: dense<2.0> : tensor<1x1x1xf32>, dense<5.5> : tensor<1x1x1x1xf32>
// EXPECT: dense<0.0> : tensor<1x2x1x1xf32>
func.func @main(%0: tensor<1x1x1xf32>, %1: tensor<1x1x1x1xf32>) -> tensor<1x2x1x1xf32> {
  %2 = "tf.Const"() {value = dense<2.0> : tensor<1x1x1x1xf32>} : () -> tensor<1x1x1x1xf32>
  %3 = "tf.Pow"(%0, %2) : (tensor<1x1x1xf32>, tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32>
  %4 = "tf.DepthwiseConv2dNative"(%3, %1) {dilations = [1 : i64, 1 : i64, 1 : i64, 1 : i64], explicit_paddings = [0 : i64, 0 : i64, 2 : i64, 1 : i64, 0 : i64, 2 : i64, 0 : i64, 0 : i64], strides = [1 : i64, 3 : i64, 3 : i64, 1 : i64], padding = "EXPLICIT"} : (tensor<1x1x1x1xf32>, tensor<1x1x1x1xf32>) -> tensor<1x2x1x1xf32>
  return %4 : tensor<1x2x1x1xf32>
}
