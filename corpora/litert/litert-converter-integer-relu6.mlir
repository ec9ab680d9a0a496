// The converter makes a Relu6 of a Relu and a minimum of integers, and then cannot export it.
// TARGET: litert/x86_64/reference
// INPUT: dense<16> : tensor<1xi32>
// EXPECT: dense<6> : tensor<1xi32>
func.func @main(%0: tensor<1xi32>) -> tensor<1xi32> {
  %1 = "tf.Const"() {value = dense<6> : tensor<1xi32>} : () -> tensor<1xi32>
  %2 = "tf.Minimum"(%0, %1) : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
  %3 = "tf.Relu"(%2) : (tensor<1xi32>) -> tensor<1xi32>
  return %3 : tensor<1xi32>
}
