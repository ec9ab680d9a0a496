// A window over a strided slice of f8 leaves a cast that nothing resolves.
// TARGET: iree/x86_64/x86-64
// INPUT: dense<[[[[0.625, -2.0], [-3.0, -0.625]]], [[[-4.0, -1.75], [4.0, -3.0]]]]> : tensor<2x1x2x2xf8E5M2>, dense<0x7C> : tensor<f8E5M2>
// EXPECT: dense<[[[[-2.0], [-3.0]]], [[[-1.75], [-3.0]]]]> : tensor<2x1x2x1xf8E5M2>
func.func @main(%0: tensor<2x1x2x2xf8E5M2>, %1: tensor<f8E5M2>) -> tensor<2x1x2x1xf8E5M2> {
  %2 = "stablehlo.slice"(%0) {start_indices = array<i64: 0, 0, 0, 1>, limit_indices = array<i64: 2, 1, 2, 2>, strides = array<i64: 1, 1, 1, 2>} : (tensor<2x1x2x2xf8E5M2>) -> tensor<2x1x2x1xf8E5M2>
  %3 = "stablehlo.reduce_window"(%2, %1) ({
  ^bb0(%4: tensor<f8E5M2>, %5: tensor<f8E5M2>):
    %6 = "stablehlo.minimum"(%4, %5) : (tensor<f8E5M2>, tensor<f8E5M2>) -> tensor<f8E5M2>
    "stablehlo.return"(%6) : (tensor<f8E5M2>) -> ()
  }) {window_dimensions = array<i64: 2, 1, 1, 1>, window_strides = array<i64: 1, 1, 1, 1>, padding = dense<[[0, 1], [0, 0], [0, 0], [0, 0]]> : tensor<4x2xi64>, base_dilations = array<i64: 1, 1, 1, 1>, window_dilations = array<i64: 1, 1, 1, 1>} : (tensor<2x1x2x1xf8E5M2>, tensor<f8E5M2>) -> tensor<2x1x2x1xf8E5M2>
  return %3 : tensor<2x1x2x1xf8E5M2>
}
