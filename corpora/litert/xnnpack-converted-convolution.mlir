// Found on litert/x86_64/xnnpack, version 2.4.1 (converter 0.5.0): rejected.
// TARGET: litert/x86_64/xnnpack
// INPUT: dense<2.0> : tensor<1x1x1xf32>, dense<[[[-3.75, -3.75], [-4.5, -2.25]]]> : tensor<1x2x2xf32>
// EXPECT: dense<[[[0.0, 0.0]], [[-7.5, -4.5]]]> : tensor<2x1x2xf32>
func.func @main(%0: tensor<1x1x1xf32>, %1: tensor<1x2x2xf32>) -> tensor<2x1x2xf32> {
  %2 = "stablehlo.convolution"(%0, %1) {padding = dense<[[2, 0]]> : tensor<1x2xi64>, dimension_numbers = #stablehlo.conv<[f, 0, b]x[i, o, 0]->[0, b, f]>, window_strides = array<i64: 1>, lhs_dilation = array<i64: 3>, rhs_dilation = array<i64: 1>, window_reversal = array<i1: false>, feature_group_count = 1 : i64, batch_group_count = 1 : i64} : (tensor<1x1x1xf32>, tensor<1x2x2xf32>) -> tensor<2x1x2xf32>
  return %2 : tensor<2x1x2xf32>
}
