// Found on xla/x86_64/host, version 0.10.2: mismatch.
// TARGET: xla/x86_64/host
// INPUT: dense<(1.0, 0.0)> : tensor<1xcomplex<f32>>, dense<(0x7F800000, 2.0)> : tensor<1xcomplex<f32>>
// EXPECT: dense<(0x7FC00000, 0.0)> : tensor<1xcomplex<f32>>
func.func @main(%0: tensor<1xcomplex<f32>>, %1: tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>> {
  %2 = "stablehlo.add"(%0, %1) : (tensor<1xcomplex<f32>>, tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>>
  %3 = "stablehlo.subtract"(%2, %1) : (tensor<1xcomplex<f32>>, tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>>
  return %3 : tensor<1xcomplex<f32>>
}
