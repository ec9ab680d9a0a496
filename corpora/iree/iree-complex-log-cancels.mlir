// The imaginary part is lost when 1 is subtracted from it and added again.
// TARGET: iree/x86_64
// INPUT: dense<(-1.0, 0.0001)> : tensor<1xcomplex<f32>>
// EXPECT: dense<(-9.2103405, 1.5707964)> : tensor<1xcomplex<f32>>
func.func @main(%0: tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>> {
  %1 = "stablehlo.log_plus_one"(%0) : (tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>>
  return %1 : tensor<1xcomplex<f32>>
}
