// A minimum or a maximum along axes forgets the elements before a NaN.
// TARGET: litert/x86_64/xnnpack
// INPUT: dense<[[-3.0], [0x7FC00000], [1.0]]> : tensor<3x1xf32>
// EXPECT: dense<0x7FC00000> : tensor<1xf32>
func.func @main(%0: tensor<3x1xf32>) -> tensor<1xf32> {
  %1 = "tf.Const"() {value = dense<0> : tensor<1xi64>} : () -> tensor<1xi64>
  %2 = "tf.Min"(%0, %1) {keep_dims = false} : (tensor<3x1xf32>, tensor<1xi64>) -> tensor<1xf32>
  return %2 : tensor<1xf32>
}
