// Found on xla/x86_64/host, version 0.10.2: mismatch.
// TARGET: xla/x86_64/host
// INPUT:
// EXPECT: dense<[[[0], [13], [0]]]> : tensor<1x3x1xui8>
func.func @main() -> tensor<1x3x1xui8> {
  %0 = "stablehlo.constant"() {value = dense<59> : tensor<1x1x1xui8>} : () -> tensor<1x1x1xui8>
  %1 = "stablehlo.constant"() {value = dense<87> : tensor<1x1x1xui8>} : () -> tensor<1x1x1xui8>
  %2 = "stablehlo.convolution"(%0, %1) {padding = dense<1> : tensor<1x2xi64>, dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, window_strides = array<i64: 1>, lhs_dilation = array<i64: 1>, rhs_dilation = array<i64: 1>, window_reversal = array<i1: false>, feature_group_count = 1 : i64, batch_group_count = 1 : i64} : (tensor<1x1x1xui8>, tensor<1x1x1xui8>) -> tensor<1x3x1xui8>
  return %2 : tensor<1x3x1xui8>
}
