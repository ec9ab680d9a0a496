// Found on litert/x86_64/optimized, version 2.4.1 (converter 0.5.0): crash.
// TARGET: litert/x86_64/optimized
// INPUT: dense<[[[0.25], [1.0], [-1.25], [4.0]], [[1.0], [-2.25], [-6.0], [-1.25]], [[-2.0], [2.75], [4.5], [-5.25]], [[5.25], [-2.75], [3.5], [-5.25]]]> : tensor<4x4x1xf32>, dense<[[[-3.0, 5.0, -1.75, 4.25]]]> : tensor<1x1x4xf32>
// EXPECT: dense<[[[0.0, 0.0, 0.0, 0.0], [-0.75, 5.0, 3.5, 22.3125], [0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0], [-3.0, -11.25, -4.8125, -11.6875], [0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0], [3.75, -30.0, -7.875, 14.875], [0.0, 0.0, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0], [-12.0, -6.25, 9.1875, -22.3125]]]> : tensor<1x11x4xf32>
func.func @main(%0: tensor<4x4x1xf32>, %1: tensor<1x1x4xf32>) -> tensor<1x11x4xf32> {
  %2 = "stablehlo.convolution"(%0, %1) {padding = dense<[[1, 0]]> : tensor<1x2xi64>, dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, window_strides = array<i64: 1>, lhs_dilation = array<i64: 3>, rhs_dilation = array<i64: 1>, window_reversal = array<i1: false>, feature_group_count = 1 : i64, batch_group_count = 4 : i64} : (tensor<4x4x1xf32>, tensor<1x1x4xf32>) -> tensor<1x11x4xf32>
  return %2 : tensor<1x11x4xf32>
}
