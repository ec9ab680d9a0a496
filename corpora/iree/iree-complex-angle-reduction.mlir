// Found on iree/x86_64/host, version 3.14.0: inaccurate.
// TARGET: iree/x86_64/host
// INPUT: dense<(24.0, 620.0)> : tensor<1xcomplex<f32>>
// EXPECT: dense<(-11867649000.0, -23681903000.0)> : tensor<1xcomplex<f32>>
func.func @main(%0: tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>> {
  %1 = "stablehlo.exponential_minus_one"(%0) : (tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>>
  return %1 : tensor<1xcomplex<f32>>
}
