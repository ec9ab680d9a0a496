// Found on xla/x86_64/host, version 0.10.2: mismatch.
// TARGET: xla/x86_64/host
// INPUT: dense<1.0> : tensor<2x4x3xf16>, dense<1.0> : tensor<3x3x2xf16>
// EXPECT: dense<6.0> : tensor<2x1x2xf32>
func.func @main(%0: tensor<2x4x3xf16>, %1: tensor<3x3x2xf16>) -> tensor<2x1x2xf32> {
  %2 = "stablehlo.convolution"(%0, %1) {padding = dense<[[-2, 1]]> : tensor<1x2xi64>, dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, window_strides = array<i64: 1>, lhs_dilation = array<i64: 1>, rhs_dilation = array<i64: 1>, window_reversal = array<i1: false>, feature_group_count = 1 : i64, batch_group_count = 1 : i64} : (tensor<2x4x3xf16>, tensor<3x3x2xf16>) -> tensor<2x1x2xf32>
  return %2 : tensor<2x1x2xf32>
}
