// The converter folds the sum of a constant along an axis that is counted from the end to the wrong number.
// TARGET: litert/x86_64/xnnpack
// INPUT:
// EXPECT: dense<2.0> : tensor<1xf32>
func.func @main() -> tensor<1xf32> {
  %0 = "tf.Const"() {value = dense<1.0> : tensor<2x1xf32>} : () -> tensor<2x1xf32>
  %1 = "tf.Const"() {value = dense<-2> : tensor<1xi32>} : () -> tensor<1xi32>
  %2 = "tf.Sum"(%0, %1) {keep_dims = false} : (tensor<2x1xf32>, tensor<1xi32>) -> tensor<1xf32>
  return %2 : tensor<1xf32>
}
