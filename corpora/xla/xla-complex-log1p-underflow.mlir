// Found on xla/x86_64/host, version 0.10.2: inaccurate.
// TARGET: xla/x86_64/host
// INPUT: dense<(-1.0, -9.896364e-26)> : tensor<1xcomplex<f32>>
// EXPECT: dense<(-57.575047, -1.5707964)> : tensor<1xcomplex<f32>>
func.func @main(%0: tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>> {
  %1 = "stablehlo.log_plus_one"(%0) : (tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>>
  return %1 : tensor<1xcomplex<f32>>
}
// -----
// TARGET: xla/x86_64/sse4_2
// INPUT: dense<(-7.5541286e-25, 1.0)> : tensor<1xcomplex<f32>>
// EXPECT: dense<(-0.7853982, 28.11784)> : tensor<1xcomplex<f32>>
func.func @main(%0: tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>> {
  %1 = "chlo.atan"(%0) : (tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>>
  return %1 : tensor<1xcomplex<f32>>
}
