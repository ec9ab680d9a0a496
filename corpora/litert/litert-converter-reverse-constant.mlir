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
// -----
// TARGET: litert/x86_64/reference
// INPUT: dense<1> : tensor<5x1xi32>
// EXPECT: dense<[[51], [70], [116], [15], [12]]> : tensor<5x1xi32>
func.func @main(%0: tensor<5x1xi32>) -> tensor<5x1xi32> {
  %1 = "tf.Const"() {value = dense<false> : tensor<i1>} : () -> tensor<i1>
  %2 = "tf.Const"() {value = dense<[[12], [15], [116], [70], [51]]> : tensor<5x1xi32>} : () -> tensor<5x1xi32>
  %3 = "tf.Select"(%1, %0, %2) : (tensor<i1>, tensor<5x1xi32>, tensor<5x1xi32>) -> tensor<5x1xi32>
  %4 = "tf.Const"() {value = dense<-2> : tensor<1xi32>} : () -> tensor<1xi32>
  %5 = "tf.ReverseV2"(%3, %4) : (tensor<5x1xi32>, tensor<1xi32>) -> tensor<5x1xi32>
  return %5 : tensor<5x1xi32>
}
