// Without SSE4.1, a rounding towards zero calls a function that the runtime does not have.
// TARGET: iree/x86_64/x86-64
// INPUT: dense<3.3004441> : tensor<1xf32>, dense<151.56534> : tensor<1xf32>
// EXPECT: dense<4.2182796e-6> : tensor<1xf32>
func.func @main(%0: tensor<1xf32>, %1: tensor<1xf32>) -> tensor<1xf32> {
  %2 = "chlo.zeta"(%0, %1) : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  return %2 : tensor<1xf32>
}
