// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/reference
// INPUT: dense<0x7F800000> : tensor<1x1xf32>
// EXPECT: dense<0x7FC00000> : tensor<1x1xf32>
func.func @main(%0: tensor<1x1xf32>) -> tensor<1x1xf32> {
  %1 = "tf.Const"() {value = dense<0.0> : tensor<1x1xf32>} : () -> tensor<1x1xf32>
  %2 = "tf.BatchMatMulV3"(%0, %1) {adj_x = true, adj_y = false} : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
  return %2 : tensor<1x1xf32>
}
