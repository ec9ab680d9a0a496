// A maximum of a minimum with complex constants aborts the compiler, which tries to compare them.
// TARGET: xla/x86_64
// INPUT: dense<[[[[(-1.75, -1.0)]], [[(2.25, -0.75)]]], [[[(-2.0, -1.0)]], [[(-3.75, -1.5)]]]]> : tensor<2x2x1x1xcomplex<f32>>
// EXPECT: dense<[[[[(-3.0, -0.25)]], [[(-3.0, -0.25)]]], [[[(-3.0, -0.25)]], [[(-3.25, 2.0)]]]]> : tensor<2x2x1x1xcomplex<f32>>
func.func @main(%0: tensor<2x2x1x1xcomplex<f32>>) -> tensor<2x2x1x1xcomplex<f32>> {
  %1 = "stablehlo.constant"() {value = dense<(-3.0, -0.25)> : tensor<2x2x1x1xcomplex<f32>>} : () -> tensor<2x2x1x1xcomplex<f32>>
  %2 = "stablehlo.minimum"(%0, %1) : (tensor<2x2x1x1xcomplex<f32>>, tensor<2x2x1x1xcomplex<f32>>) -> tensor<2x2x1x1xcomplex<f32>>
  %3 = "stablehlo.constant"() {value = dense<(-3.25, 2.0)> : tensor<2x2x1x1xcomplex<f32>>} : () -> tensor<2x2x1x1xcomplex<f32>>
  %4 = "stablehlo.maximum"(%2, %3) : (tensor<2x2x1x1xcomplex<f32>>, tensor<2x2x1x1xcomplex<f32>>) -> tensor<2x2x1x1xcomplex<f32>>
  return %4 : tensor<2x2x1x1xcomplex<f32>>
}
