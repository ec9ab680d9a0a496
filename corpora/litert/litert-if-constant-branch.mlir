// The result of a branch of an If is never written when the converter has folded it to a constant.
// TARGET: litert/x86_64/reference
// INPUT: dense<1> : tensor<i32>, dense<true> : tensor<i1>
// EXPECT: dense<1> : tensor<i32>
func.func private @f0(%0: tensor<i32>) -> tensor<i32> {
  %1 = "tf.Const"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %2 = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %3 = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %4 = "tf.GatherV2"(%1, %2, %3) {batch_dims = 0 : i64} : (tensor<1xi32>, tensor<i32>, tensor<i32>) -> tensor<i32>
  return %4 : tensor<i32>
}
func.func private @f1(%0: tensor<i32>) -> tensor<i32> {
  return %0 : tensor<i32>
}
func.func @main(%0: tensor<i32>, %1: tensor<i1>) -> tensor<i32> {
  %2 = "tf.If"(%1, %0) {then_branch = @f0, else_branch = @f1, is_stateless = true} : (tensor<i1>, tensor<i32>) -> tensor<i32>
  return %2 : tensor<i32>
}
