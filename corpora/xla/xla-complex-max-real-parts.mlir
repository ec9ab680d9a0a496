// Found on xla/x86_64/host, version 0.10.2: mismatch.
// TARGET: xla/x86_64/host
// INPUT: dense<(-1.0, 4.0)> : tensor<1xcomplex<f32>>, dense<(-1.0, 3.0)> : tensor<1xcomplex<f32>>
// EXPECT: dense<(-1.0, 4.0)> : tensor<1xcomplex<f32>>
func.func @main(%0: tensor<1xcomplex<f32>>, %1: tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>> {
  %2 = "stablehlo.maximum"(%1, %0) : (tensor<1xcomplex<f32>>, tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>>
  return %2 : tensor<1xcomplex<f32>>
}
