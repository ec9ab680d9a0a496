// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/reference
// INPUT: dense<6760700962293071038> : tensor<1x2x2x2x1xi64>
// EXPECT: dense<6760700962293071038> : tensor<1x2x2x1xi64>
func.func @main(%0: tensor<1x2x2x2x1xi64>) -> tensor<1x2x2x1xi64> {
  %1 = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %2 = "tf.Mean"(%0, %1) {keep_dims = false} : (tensor<1x2x2x2x1xi64>, tensor<1xi32>) -> tensor<1x2x2x1xi64>
  return %2 : tensor<1x2x2x1xi64>
}
