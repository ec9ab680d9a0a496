// The simplifier aborts on a convolution with a dilated input and a large stride, whose window then does not match its
// filter.
// TARGET: xla/x86_64/host
// INPUT: dense<[[[[0.0], [4.0]], [[3.0], [-1.0]], [[0.0], [4.0]]], [[[1.0], [-3.0]], [[2.0], [-4.0]], [[0.0], [0.0]]], [[[0.0], [-2.0]], [[-4.0], [0.0]], [[-2.0], [2.0]]]]> : tensor<3x3x2x1xf32>
// EXPECT: dense<[[[[0.0]], [[3.0]], [[6.0]], [[0.0]]], [[[2.0]], [[2.0]], [[4.0]], [[0.0]]], [[[0.0]], [[-4.0]], [[-8.0]], [[-2.0]]]]> : tensor<3x4x1x1xf32>
func.func @main(%0: tensor<3x3x2x1xf32>) -> tensor<3x4x1x1xf32> {
  %1 = "stablehlo.constant"() {value = dense<[[[[-2.0]], [[2.0]], [[-1.0]]], [[[-3.0]], [[1.0]], [[-4.0]]]]> : tensor<2x3x1x1xf32>} : () -> tensor<2x3x1x1xf32>
  %2 = "stablehlo.convolution"(%0, %1) {padding = dense<[[0, 0], [1, 1]]> : tensor<2x2xi64>, dimension_numbers = #stablehlo.conv<[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]>, window_strides = array<i64: 1, 128>, lhs_dilation = array<i64: 2, 2>, rhs_dilation = array<i64: 1, 1>, window_reversal = array<i1: false, false>, feature_group_count = 1 : i64, batch_group_count = 1 : i64} : (tensor<3x3x2x1xf32>, tensor<2x3x1x1xf32>) -> tensor<3x4x1x1xf32>
  return %2 : tensor<3x4x1x1xf32>
}
