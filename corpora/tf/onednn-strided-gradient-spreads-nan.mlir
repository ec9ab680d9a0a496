// Found on tf/x86_64/kernels, version 2.21.0: mismatch.
// TARGET: tf/x86_64/kernels
// INPUT: dense<[[[[1.0, 1.0, 1.0], [1.0, 1.0, 1.0]], [[1.0, 1.0, 1.0], [0x7FC0, 1.0, 1.0]], [[1.0, 1.0, 1.0], [1.0, 1.0, 1.0]]]]> : tensor<1x3x2x3xbf16>, dense<1.0> : tensor<3x2x3x3xbf16>
// EXPECT: dense<[[[[3.0, 3.0, 3.0], [3.0, 3.0, 3.0], [3.0, 3.0, 3.0], [3.0, 3.0, 3.0]], [[6.0, 6.0, 6.0], [6.0, 6.0, 6.0], [0x7FC0, 0x7FC0, 0x7FC0], [0x7FC0, 0x7FC0, 0x7FC0]], [[3.0, 3.0, 3.0], [3.0, 3.0, 3.0], [0x7FC0, 0x7FC0, 0x7FC0], [0x7FC0, 0x7FC0, 0x7FC0]], [[6.0, 6.0, 6.0], [6.0, 6.0, 6.0], [0x7FC0, 0x7FC0, 0x7FC0], [0x7FC0, 0x7FC0, 0x7FC0]], [[3.0, 3.0, 3.0], [3.0, 3.0, 3.0], [3.0, 3.0, 3.0], [3.0, 3.0, 3.0]]]]> : tensor<1x5x4x3xbf16>
func.func @main(%0: tensor<1x3x2x3xbf16>, %1: tensor<3x2x3x3xbf16>) -> tensor<1x5x4x3xbf16> {
  %2 = "tf.Const"() {value = dense<[1, 5, 4, 3]> : tensor<4xi32>} : () -> tensor<4xi32>
  %3 = "tf.Conv2DBackpropInput"(%2, %1, %0) {strides = [1 : i64, 2 : i64, 2 : i64, 1 : i64], padding = "SAME"} : (tensor<4xi32>, tensor<3x2x3x3xbf16>, tensor<1x3x2x3xbf16>) -> tensor<1x5x4x3xbf16>
  return %3 : tensor<1x5x4x3xbf16>
}
