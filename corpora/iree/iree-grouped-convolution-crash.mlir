// Found on iree/x86_64/host, version 3.14.0: crash.
// TARGET: iree/x86_64/host
// INPUT: dense<[[[9, 29, 8, 30, 74]]]> : tensor<1x1x5xui8>
// EXPECT: dense<[[[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0], [10, 74, 132, 210, 132, 34, 136, 32, 168, 60, 26, 190, 218, 190, 0], [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]]> : tensor<1x3x15xui8>
func.func @main(%0: tensor<1x1x5xui8>) -> tensor<1x3x15xui8> {
  %1 = "stablehlo.constant"() {value = dense<[[[58, 122, 100, 122, 84, 10, 49, 100, 85, 2, 35, 49, 41, 51, 0]]]> : tensor<1x1x15xui8>} : () -> tensor<1x1x15xui8>
  %2 = "stablehlo.convolution"(%0, %1) {padding = dense<2> : tensor<1x2xi64>, dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, window_strides = array<i64: 2>, lhs_dilation = array<i64: 1>, rhs_dilation = array<i64: 1>, window_reversal = array<i1: false>, feature_group_count = 5 : i64, batch_group_count = 1 : i64} : (tensor<1x1x5xui8>, tensor<1x1x15xui8>) -> tensor<1x3x15xui8>
  return %2 : tensor<1x3x15xui8>
}
