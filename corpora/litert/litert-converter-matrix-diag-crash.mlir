// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): crash.
// TARGET: litert/x86_64/reference
// INPUT: dense<false> : tensor<1x1x1xi1>, dense<false> : tensor<i1>
// EXPECT: dense<false> : tensor<1x1x2x2xi1>
func.func @main(%0: tensor<1x1x1xi1>, %1: tensor<i1>) -> tensor<1x1x2x2xi1> {
  %2 = "tf.Const"() {value = dense<1> : tensor<2xi32>} : () -> tensor<2xi32>
  %3 = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %4 = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %5 = "tf.MatrixDiagV2"(%0, %2, %3, %4, %1) : (tensor<1x1x1xi1>, tensor<2xi32>, tensor<i32>, tensor<i32>, tensor<i1>) -> tensor<1x1x2x2xi1>
  return %5 : tensor<1x1x2x2xi1>
}
