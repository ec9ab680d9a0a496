// Found on iree/x86_64/host, version 3.14.0: mismatch.
// TARGET: iree/x86_64/host
// INPUT: dense<true> : tensor<i1>, dense<true> : tensor<i1>
// EXPECT: dense<true> : tensor<i1>
func.func @main(%0: tensor<i1>, %1: tensor<i1>) -> tensor<i1> {
  %2 = "stablehlo.add"(%1, %0) : (tensor<i1>, tensor<i1>) -> tensor<i1>
  return %2 : tensor<i1>
}
