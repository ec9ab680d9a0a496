// Found on iree/x86_64/host, version 3.14.0: crash.
// TARGET: iree/x86_64/host
// INPUT: dense<(1.0, 4.0)> : tensor<1x1x1xcomplex<f32>>, dense<(0.0, -3.0)> : tensor<1x1x1xcomplex<f32>>
// EXPECT: dense<(0.0, 0.0)> : tensor<1x1x1xcomplex<f32>>
func.func @main(%0: tensor<1x1x1xcomplex<f32>>, %1: tensor<1x1x1xcomplex<f32>>) -> tensor<1x1x1xcomplex<f32>> {
  %2 = "stablehlo.convolution"(%0, %1) {padding = dense<[[1, 0]]> : tensor<1x2xi64>, dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, window_strides = array<i64: 3>, lhs_dilation = array<i64: 1>, rhs_dilation = array<i64: 1>, window_reversal = array<i1: true>, feature_group_count = 1 : i64, batch_group_count = 1 : i64} : (tensor<1x1x1xcomplex<f32>>, tensor<1x1x1xcomplex<f32>>) -> tensor<1x1x1xcomplex<f32>>
  return %2 : tensor<1x1x1xcomplex<f32>>
}
