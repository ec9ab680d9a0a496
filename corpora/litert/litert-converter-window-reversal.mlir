// Found on litert/x86_64/xnnpack, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/xnnpack
// INPUT: dense<1.0> : tensor<1x1x4x1xf32>
// EXPECT: dense<2.5256133> : tensor<1x1x1x1xf32>
func.func @main(%0: tensor<1x1x4x1xf32>) -> tensor<1x1x1x1xf32> {
  %1 = "stablehlo.constant"() {value = dense<[[[[-2.2036662]], [[0.27206588]], [[2.2535474]]]]> : tensor<1x3x1x1xf32>} : () -> tensor<1x3x1x1xf32>
  %2 = "stablehlo.constant"() {value = dense<[[0, 1], [0, 1]]> : tensor<2x2xi64>} : () -> tensor<2x2xi64>
  %3 = "stablehlo.dynamic_conv"(%0, %1, %2) {dimension_numbers = #stablehlo.conv<[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]>, window_strides = array<i64: 32769, 1>, lhs_dilation = array<i64: 1, 1>, rhs_dilation = array<i64: 1, 2>, window_reversal = array<i1: false, true>, feature_group_count = 1 : i64, batch_group_count = 1 : i64} : (tensor<1x1x4x1xf32>, tensor<1x3x1x1xf32>, tensor<2x2xi64>) -> tensor<1x1x1x1xf32>
  return %3 : tensor<1x1x1x1xf32>
}
