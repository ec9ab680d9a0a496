// Found on iree/x86_64/host, version 3.14.0: mismatch.
// TARGET: iree/x86_64/host
// INPUT: dense<(1.0, 0.0)> : tensor<1xcomplex<f32>>, dense<(3.0, 4.0)> : tensor<1xcomplex<f32>>, dense<(3.0, -3.0)> : tensor<1xcomplex<f32>>
// EXPECT: dense<(3.0, -3.0)> : tensor<1xcomplex<f32>>
func.func @main(%0: tensor<1xcomplex<f32>>, %1: tensor<1xcomplex<f32>>, %2: tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>> {
  %3 = "stablehlo.clamp"(%1, %0, %2) : (tensor<1xcomplex<f32>>, tensor<1xcomplex<f32>>, tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>>
  return %3 : tensor<1xcomplex<f32>>
}
