// The result is 2.6594322, which is 63 ULP off.
// TARGET: xla/x86_64
// INPUT: dense<0.9998308> : tensor<1xf32>
// EXPECT: dense<2.6594472> : tensor<1xf32>
func.func @main(%0: tensor<1xf32>) -> tensor<1xf32> {
  %1 = "chlo.erf_inv"(%0) : (tensor<1xf32>) -> tensor<1xf32>
  return %1 : tensor<1xf32>
}
