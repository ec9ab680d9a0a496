// Found on litert/x86_64/optimized, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/optimized
// INPUT: dense<1.0> : tensor<1x1x1xf32>, dense<1.0> : tensor<1x1x1xf32>
// EXPECT: dense<[[[0.0], [1.0], [0.0]]]> : tensor<1x3x1xf32>
func.func @main(%0: tensor<1x1x1xf32>, %1: tensor<1x1x1xf32>) -> tensor<1x3x1xf32> {
  %2 = "stablehlo.convolution"(%0, %1) {padding = dense<1> : tensor<1x2xi64>, dimension_numbers = #stablehlo.conv<[f, b, 0]x[i, o, 0]->[f, 0, b]>, window_strides = array<i64: 1>, lhs_dilation = array<i64: 2>, rhs_dilation = array<i64: 1>, window_reversal = array<i1: false>, feature_group_count = 1 : i64, batch_group_count = 1 : i64} : (tensor<1x1x1xf32>, tensor<1x1x1xf32>) -> tensor<1x3x1xf32>
  return %2 : tensor<1x3x1xf32>
}
