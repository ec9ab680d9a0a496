// XNNPACK pads a small filter with zeros, which make NaN of an infinite input.
// TARGET: litert/x86_64/xnnpack
// INPUT: dense<0xFF800000> : tensor<1x1x1x1xf32>
// EXPECT: dense<0xFF800000> : tensor<1x1x1x1xf32>
func.func @main(%0: tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32> {
  %1 = "tf.Const"() {value = dense<1.0> : tensor<1x1x1x1xf32>} : () -> tensor<1x1x1x1xf32>
  %2 = "tf.Conv2D"(%0, %1) {dilations = [1 : i64, 1 : i64, 1 : i64, 1 : i64], strides = [1 : i64, 2 : i64, 3 : i64, 1 : i64], padding = "VALID"} : (tensor<1x1x1x1xf32>, tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32>
  return %2 : tensor<1x1x1x1xf32>
}
