// The converter transposes a convolution with negative padding and another layout by a permutation that is out of
// range.
// TARGET: litert/x86_64/optimized
// INPUT: dense<[[[[-4.25]], [[1.75]]], [[[-1.25]], [[-0.25]]]]> : tensor<2x2x1x1xf32>, dense<[[[[5.5], [4.25]]]]> : tensor<1x1x2x1xf32>
// EXPECT: dense<0.0> : tensor<1x1x1x1xf32>
func.func @main(%0: tensor<2x2x1x1xf32>, %1: tensor<1x1x2x1xf32>) -> tensor<1x1x1x1xf32> {
  %2 = "stablehlo.constant"() {value = dense<[[-1, 2], [-2, 1]]> : tensor<2x2xi64>} : () -> tensor<2x2xi64>
  %3 = "stablehlo.dynamic_conv"(%0, %1, %2) {dimension_numbers = #stablehlo.conv<[f, 1, b, 0]x[0, o, i, 1]->[1, f, 0, b]>, window_strides = array<i64: 256, 2>, lhs_dilation = array<i64: 1, 1>, rhs_dilation = array<i64: 1, 1>, window_reversal = array<i1: false, false>, feature_group_count = 1 : i64, batch_group_count = 1 : i64} : (tensor<2x2x1x1xf32>, tensor<1x1x2x1xf32>, tensor<2x2xi64>) -> tensor<1x1x1x1xf32>
  return %3 : tensor<1x1x1x1xf32>
}
