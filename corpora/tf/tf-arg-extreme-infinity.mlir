// Found on tf/x86_64/kernels, version 2.21.0: mismatch.
// TARGET: tf/x86_64/kernels
// INPUT: dense<[[[[[1.0, 1.0], [1.0, 1.0]], [[1.0, 1.0], [1.0, 1.0]]], [[[0x7C00, 1.0], [1.0, 1.0]], [[65504.0, 1.0], [1.0, 1.0]]]]]> : tensor<1x2x2x2x2xf16>
// EXPECT: dense<[[[[0, 0], [0, 0]], [[1, 0], [0, 0]]]]> : tensor<1x2x2x2xi64>
func.func @main(%0: tensor<1x2x2x2x2xf16>) -> tensor<1x2x2x2xi64> {
  %1 = "tf.Const"() {value = dense<2> : tensor<i64>} : () -> tensor<i64>
  %2 = "tf.ArgMin"(%0, %1) : (tensor<1x2x2x2x2xf16>, tensor<i64>) -> tensor<1x2x2x2xi64>
  return %2 : tensor<1x2x2x2xi64>
}
