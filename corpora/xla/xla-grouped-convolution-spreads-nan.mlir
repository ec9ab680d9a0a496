// Found on xla/x86_64/host, version 0.10.2: inaccurate.
// TARGET: xla/x86_64/host
// INPUT: dense<[[[(1.0, 0.0), (1.0, 0.0), (0x7FF0000000000000, -0.0)]]]> : tensor<1x1x3xcomplex<f64>>, dense<(1.0, 0.0)> : tensor<3x1x21xcomplex<f64>>
// EXPECT: dense<[[[(1.0, 0.0)], [(1.0, 0.0)], [(1.0, 0.0)], [(1.0, 0.0)], [(1.0, 0.0)], [(1.0, 0.0)], [(1.0, 0.0)], [(1.0, 0.0)], [(1.0, 0.0)], [(1.0, 0.0)], [(1.0, 0.0)], [(1.0, 0.0)], [(1.0, 0.0)], [(1.0, 0.0)], [(0x7FF0000000000000, 0x7FF8000000000000)], [(0x7FF0000000000000, 0x7FF8000000000000)], [(0x7FF0000000000000, 0x7FF8000000000000)], [(0x7FF0000000000000, 0x7FF8000000000000)], [(0x7FF0000000000000, 0x7FF8000000000000)], [(0x7FF0000000000000, 0x7FF8000000000000)], [(0x7FF0000000000000, 0x7FF8000000000000)]]]> : tensor<1x21x1xcomplex<f64>>
func.func @main(%0: tensor<1x1x3xcomplex<f64>>, %1: tensor<3x1x21xcomplex<f64>>) -> tensor<1x21x1xcomplex<f64>> {
  %2 = "stablehlo.convolution"(%0, %1) {padding = dense<1> : tensor<1x2xi64>, dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[0, f, b]>, window_strides = array<i64: 2>, lhs_dilation = array<i64: 1>, rhs_dilation = array<i64: 1>, window_reversal = array<i1: false>, feature_group_count = 3 : i64, batch_group_count = 1 : i64} : (tensor<1x1x3xcomplex<f64>>, tensor<3x1x21xcomplex<f64>>) -> tensor<1x21x1xcomplex<f64>>
  return %2 : tensor<1x21x1xcomplex<f64>>
}
