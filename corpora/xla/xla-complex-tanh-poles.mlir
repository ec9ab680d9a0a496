// Found on xla/x86_64/host, version 0.10.2: inaccurate.
// TARGET: xla/x86_64/host
// INPUT: dense<(-0.00059106125, -560.77545)> : tensor<1xcomplex<f32>>
// EXPECT: dense<(-347.29324, 683.34644)> : tensor<1xcomplex<f32>>
func.func @main(%0: tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>> {
  %1 = "stablehlo.tanh"(%0) : (tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>>
  return %1 : tensor<1xcomplex<f32>>
}
