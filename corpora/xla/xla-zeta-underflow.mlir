// zeta(2, q) is about 1 / q, but the result is 0.
// TARGET: xla/x86_64
// INPUT: dense<2.0> : tensor<1xf32>, dense<1.5781548e23> : tensor<1xf32>
// EXPECT: dense<6.336514e-24> : tensor<1xf32>
func.func @main(%0: tensor<1xf32>, %1: tensor<1xf32>) -> tensor<1xf32> {
  %2 = "chlo.zeta"(%0, %1) : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  return %2 : tensor<1xf32>
}
