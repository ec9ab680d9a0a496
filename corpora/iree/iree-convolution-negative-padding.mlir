// A convolution with negative padding is lowered to an op that does not verify.
// TARGET: iree/x86_64
// INPUT: dense<[[[0.25]], [[4.5]]]> : tensor<2x1x1xf32>, dense<[[[-2.5, 3.0]]]> : tensor<1x1x2xf32>
// EXPECT: dense<13.5> : tensor<1x1x1xf32>
func.func @main(%0: tensor<2x1x1xf32>, %1: tensor<1x1x2xf32>) -> tensor<1x1x1xf32> {
  %2 = "stablehlo.convolution"(%0, %1) {padding = dense<[[-1, 2]]> : tensor<1x2xi64>, dimension_numbers = #stablehlo.conv<[0, f, b]x[o, i, 0]->[b, f, 0]>, window_strides = array<i64: 3>, lhs_dilation = array<i64: 1>, rhs_dilation = array<i64: 1>, window_reversal = array<i1: true>, feature_group_count = 1 : i64, batch_group_count = 1 : i64} : (tensor<2x1x1xf32>, tensor<1x1x2xf32>) -> tensor<1x1x1xf32>
  return %2 : tensor<1x1x1xf32>
}
