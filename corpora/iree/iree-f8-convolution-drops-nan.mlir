// A convolution of f8E4M3FN gives a finite number where an operand is NaN.
// TARGET: iree/x86_64/host
// INPUT: dense<0xFF> : tensor<4x4x2xf8E4M3FN>, dense<-0.6875> : tensor<4x2x1xf8E4M3FN>
// EXPECT: dense<0x7F> : tensor<4x4x2xf8E4M3FN>
func.func @main(%0: tensor<4x4x2xf8E4M3FN>, %1: tensor<4x2x1xf8E4M3FN>) -> tensor<4x4x2xf8E4M3FN> {
  %2 = "stablehlo.convolution"(%0, %1) {padding = dense<[[-2, 1]]> : tensor<1x2xi64>, dimension_numbers = #stablehlo.conv<[b, f, 0]x[o, 0, i]->[b, f, 0]>, window_strides = array<i64: 1>, lhs_dilation = array<i64: 3>, rhs_dilation = array<i64: 1>, window_reversal = array<i1: false>, feature_group_count = 4 : i64, batch_group_count = 1 : i64} : (tensor<4x4x2xf8E4M3FN>, tensor<4x2x1xf8E4M3FN>) -> tensor<4x4x2xf8E4M3FN>
  return %2 : tensor<4x4x2xf8E4M3FN>
}
