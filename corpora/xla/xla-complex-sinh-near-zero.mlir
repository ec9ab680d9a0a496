// The complex sinh loses its accuracy near zero.
// TARGET: xla/x86_64
// INPUT: dense<(-0.0019969551, -0.0012458337)> : tensor<1xcomplex<f32>>
// EXPECT: dense<(-0.001996955, -0.0012458359)> : tensor<1xcomplex<f32>>
func.func @main(%0: tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>> {
  %1 = "chlo.sinh"(%0) : (tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>>
  return %1 : tensor<1xcomplex<f32>>
}
