// The converter folds a subtraction from a constant into the bias of a convolution as if the constant were subtracted.
// TARGET: litert/x86_64/optimized
// INPUT: dense<1.0> : tensor<1x2x1xf32>, dense<1.0> : tensor<1x1x2xf32>
// EXPECT: dense<1.0> : tensor<2x1x2xf32>
func.func @main(%0: tensor<1x2x1xf32>, %1: tensor<1x1x2xf32>) -> tensor<2x1x2xf32> {
  %2 = "stablehlo.convolution"(%0, %1) {padding = dense<[[2, 0]]> : tensor<1x2xi64>, dimension_numbers = #stablehlo.conv<[0, b, f]x[i, 0, o]->[f, 0, b]>, window_strides = array<i64: 128>, lhs_dilation = array<i64: 1>, rhs_dilation = array<i64: 1>, window_reversal = array<i1: false>, feature_group_count = 1 : i64, batch_group_count = 1 : i64} : (tensor<1x2x1xf32>, tensor<1x1x2xf32>) -> tensor<2x1x2xf32>
  %3 = "stablehlo.constant"() {value = dense<1.0> : tensor<2x1x2xf32>} : () -> tensor<2x1x2xf32>
  %4 = "stablehlo.subtract"(%3, %2) : (tensor<2x1x2xf32>, tensor<2x1x2xf32>) -> tensor<2x1x2xf32>
  return %4 : tensor<2x1x2xf32>
}
