// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/reference
// INPUT: dense<[1.0, 1.0, 2.0]> : tensor<3xf32>
// EXPECT: dense<[2.0, 1.0, 1.0]> : tensor<3xf32>
func.func @main(%0: tensor<3xf32>) -> tensor<3xf32> {
  %1 = "tf.Const"() {value = dense<[8, 2]> : tensor<2xi64>} : () -> tensor<2xi64>
  %2 = "tf.Const"() {value = dense<[0, -1]> : tensor<2xi64>} : () -> tensor<2xi64>
  %3 = "tf.Roll"(%0, %1, %2) : (tensor<3xf32>, tensor<2xi64>, tensor<2xi64>) -> tensor<3xf32>
  return %3 : tensor<3xf32>
}
