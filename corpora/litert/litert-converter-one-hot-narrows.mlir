// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/reference
// INPUT: dense<-9223372036854775808> : tensor<1x1xi64>, dense<1> : tensor<i32>, dense<-3> : tensor<i32>
// EXPECT: dense<-3> : tensor<4x1x1xi32>
func.func @main(%0: tensor<1x1xi64>, %1: tensor<i32>, %2: tensor<i32>) -> tensor<4x1x1xi32> {
  %3 = "tf.Const"() {value = dense<4> : tensor<i32>} : () -> tensor<i32>
  %4 = "tf.OneHot"(%0, %3, %1, %2) {axis = 0 : i64} : (tensor<1x1xi64>, tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<4x1x1xi32>
  return %4 : tensor<4x1x1xi32>
}
