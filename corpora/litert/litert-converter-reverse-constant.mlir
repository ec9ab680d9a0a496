// Found on litert/x86_64/xnnpack, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/xnnpack
// INPUT:
// EXPECT: dense<[[[[[true, true]], [[true, true]]], [[[true, false]], [[true, true]]]], [[[[true, true]], [[true, true]]], [[[true, true]], [[true, true]]]]]> : tensor<2x2x2x1x2xi1>
func.func @main() -> tensor<2x2x2x1x2xi1> {
  %0 = "tf.Const"() {value = dense<[[[[[true, true]], [[true, true]]], [[[true, true]], [[true, true]]]], [[[[true, true]], [[true, true]]], [[[true, true]], [[true, false]]]]]> : tensor<2x2x2x1x2xi1>} : () -> tensor<2x2x2x1x2xi1>
  %1 = "tf.Const"() {value = dense<[-5, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  %2 = "tf.ReverseV2"(%0, %1) : (tensor<2x2x2x1x2xi1>, tensor<2xi32>) -> tensor<2x2x2x1x2xi1>
  return %2 : tensor<2x2x2x1x2xi1>
}
