// Found on xla/x86_64/host, version 0.10.2: inaccurate.
// TARGET: xla/x86_64/host
// INPUT: dense<(3.4028235e38, 3.4028235e38)> : tensor<1xcomplex<f32>>, dense<(1.0, 0.0)> : tensor<1xcomplex<f32>>
// EXPECT: dense<(3.4028235e38, 3.4028235e38)> : tensor<1xcomplex<f32>>
func.func @main(%0: tensor<1xcomplex<f32>>, %1: tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>> {
  %2 = "stablehlo.power"(%0, %1) : (tensor<1xcomplex<f32>>, tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>>
  return %2 : tensor<1xcomplex<f32>>
}
