// The evaluator that folds constants has no maximum or minimum of complex numbers, and its error ends the compilation.
// TARGET: xla/x86_64/avx
// INPUT:
// EXPECT: dense<(0.0, 0.0)> : tensor<1x1x1xcomplex<f32>>
func.func @main() -> tensor<1x1x1xcomplex<f32>> {
  %0 = "stablehlo.constant"() {value = dense<(3.0951378, 1.7163174)> : tensor<1x1x1xcomplex<f32>>} : () -> tensor<1x1x1xcomplex<f32>>
  %1 = "stablehlo.constant"() {value = dense<(-2.897841, 3.2714968)> : tensor<1x1x1xcomplex<f32>>} : () -> tensor<1x1x1xcomplex<f32>>
  %2 = "stablehlo.map"(%0, %1) ({
  ^bb0(%3: tensor<complex<f32>>, %4: tensor<complex<f32>>):
    %5 = "stablehlo.maximum"(%3, %4) : (tensor<complex<f32>>, tensor<complex<f32>>) -> tensor<complex<f32>>
    %6 = "stablehlo.subtract"(%5, %3) : (tensor<complex<f32>>, tensor<complex<f32>>) -> tensor<complex<f32>>
    "stablehlo.return"(%6) : (tensor<complex<f32>>) -> ()
  }) {dimensions = array<i64: 0, 1, 2>} : (tensor<1x1x1xcomplex<f32>>, tensor<1x1x1xcomplex<f32>>) -> tensor<1x1x1xcomplex<f32>>
  return %2 : tensor<1x1x1xcomplex<f32>>
}
