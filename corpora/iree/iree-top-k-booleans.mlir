// top_k of booleans is lowered to an op that does not verify.
// TARGET: iree/x86_64
// INPUT: dense<false> : tensor<1xi1>
// EXPECT: dense<false> : tensor<1xi1>, dense<0> : tensor<1xi32>
func.func @main(%0: tensor<1xi1>) -> (tensor<1xi1>, tensor<1xi32>) {
  %1, %2 = "chlo.top_k"(%0) {k = 1 : i64} : (tensor<1xi1>) -> (tensor<1xi1>, tensor<1xi32>)
  return %1, %2 : tensor<1xi1>, tensor<1xi32>
}
