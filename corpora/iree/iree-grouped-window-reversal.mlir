// A convolution with groups of features ignores the reversal of its window, or reverses another axis.
// TARGET: iree/x86_64/x86-64
// INPUT: dense<1.0> : tensor<2x2x2xf64>, dense<[[[1.0], [1.0]], [[1.0], [-1.0]]]> : tensor<2x2x1xf64>
// EXPECT: dense<[[[1.0, -1.0]], [[1.0, -1.0]]]> : tensor<2x1x2xf64>
func.func @main(%0: tensor<2x2x2xf64>, %1: tensor<2x2x1xf64>) -> tensor<2x1x2xf64> {
  %2 = "stablehlo.convolution"(%0, %1) {padding = dense<[[-1, 1]]> : tensor<1x2xi64>, dimension_numbers = #stablehlo.conv<[0, f, b]x[0, o, i]->[b, 0, f]>, window_strides = array<i64: 1>, lhs_dilation = array<i64: 1>, rhs_dilation = array<i64: 1>, window_reversal = array<i1: true>, feature_group_count = 2 : i64, batch_group_count = 1 : i64} : (tensor<2x2x2xf64>, tensor<2x2x1xf64>) -> tensor<2x1x2xf64>
  return %2 : tensor<2x1x2xf64>
}
