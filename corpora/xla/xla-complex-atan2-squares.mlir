// The square of 1e30 overflows, which gives (NaN, inf).
// TARGET: xla/x86_64
// INPUT: dense<(1.0e30, 1.0)> : tensor<1xcomplex<f32>>, dense<(1.0, 0.0)> : tensor<1xcomplex<f32>>
// EXPECT: dense<(1.5707964, -0.0)> : tensor<1xcomplex<f32>>
func.func @main(%0: tensor<1xcomplex<f32>>, %1: tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>> {
  %2 = "stablehlo.atan2"(%0, %1) : (tensor<1xcomplex<f32>>, tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>>
  return %2 : tensor<1xcomplex<f32>>
}
