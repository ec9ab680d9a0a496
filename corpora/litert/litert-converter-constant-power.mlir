// The converter folds a power of integer constants to a tensor with too few bytes, which the runtime refuses.
// TARGET: litert/aarch64/optimized
// INPUT:
// EXPECT: dense<1> : tensor<1xi32>
func.func @main() -> tensor<1xi32> {
  %0 = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %1 = "tf.Const"() {value = dense<4> : tensor<1xi32>} : () -> tensor<1xi32>
  %2 = "tf.Pow"(%0, %1) : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
  return %2 : tensor<1xi32>
}
