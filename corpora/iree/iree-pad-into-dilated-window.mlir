// A pad is merged into the padding of a window whose input is dilated, though its zeros should be dilated too.
// TARGET: iree/x86_64/x86-64
// INPUT: dense<1.0> : tensor<2x2x2xf32>
// EXPECT: dense<[[[0.0], [0.0], [0.0], [0.0], [0.0], [0.0], [2.0], [0.0], [2.0]]]> : tensor<1x9x1xf32>
func.func @main(%0: tensor<2x2x2xf32>) -> tensor<1x9x1xf32> {
  %1 = "stablehlo.constant"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32>
  %2 = "stablehlo.pad"(%0, %1) {edge_padding_low = array<i64: 0, 3, 0>, edge_padding_high = array<i64: 0, 0, 0>, interior_padding = array<i64: 0, 0, 0>} : (tensor<2x2x2xf32>, tensor<f32>) -> tensor<2x5x2xf32>
  %3 = "stablehlo.constant"() {value = dense<0.0> : tensor<f32>} : () -> tensor<f32>
  %4 = "stablehlo.reduce_window"(%2, %3) ({
  ^bb0(%5: tensor<f32>, %6: tensor<f32>):
    %7 = "stablehlo.add"(%5, %6) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    "stablehlo.return"(%7) : (tensor<f32>) -> ()
  }) {window_dimensions = array<i64: 2, 1, 1>, window_strides = array<i64: 65536, 1, 1>, padding = dense<[[0, 0], [0, 0], [0, -1]]> : tensor<3x2xi64>, base_dilations = array<i64: 1, 2, 1>, window_dilations = array<i64: 1, 1, 1>} : (tensor<2x5x2xf32>, tensor<f32>) -> tensor<1x9x1xf32>
  return %4 : tensor<1x9x1xf32>
}
