// Of equal elements in a window, the last is selected. The select function keeps the first.
// TARGET: iree/x86_64/host
// INPUT: dense<1.0> : tensor<2x1x1xf32>, dense<1.0> : tensor<1x1x1xf32>, dense<1.0> : tensor<f32>
// EXPECT: dense<[[[2.0]], [[1.0]]]> : tensor<2x1x1xf32>
func.func @main(%0: tensor<2x1x1xf32>, %1: tensor<1x1x1xf32>, %2: tensor<f32>) -> tensor<2x1x1xf32> {
  %3 = "stablehlo.select_and_scatter"(%0, %1, %2) ({
  ^bb0(%4: tensor<f32>, %5: tensor<f32>):
    %6 = "stablehlo.compare"(%4, %5) {comparison_direction = #stablehlo<comparison_direction GE>, compare_type = #stablehlo<comparison_type TOTALORDER>} : (tensor<f32>, tensor<f32>) -> tensor<i1>
    "stablehlo.return"(%6) : (tensor<i1>) -> ()
  }, {
  ^bb0(%7: tensor<f32>, %8: tensor<f32>):
    %9 = "stablehlo.add"(%7, %8) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    "stablehlo.return"(%9) : (tensor<f32>) -> ()
  }) {window_dimensions = array<i64: 2, 1, 1>, window_strides = array<i64: 2, 1, 1>, padding = dense<0> : tensor<3x2xi64>} : (tensor<2x1x1xf32>, tensor<1x1x1xf32>, tensor<f32>) -> tensor<2x1x1xf32>
  return %3 : tensor<2x1x1xf32>
}
