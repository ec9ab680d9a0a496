// A window as long as its axis is taken for a running sum, though there is padding after the axis too.
// TARGET: iree/x86_64/host
// INPUT: dense<[0.24843702, 1.0263156]> : tensor<2xf32>, dense<0.0> : tensor<f32>
// EXPECT: dense<[0.24843702, 1.2747526, 1.0263156, 0.0]> : tensor<4xf32>
func.func @main(%0: tensor<2xf32>, %1: tensor<f32>) -> tensor<4xf32> {
  %2 = "stablehlo.reduce_window"(%0, %1) ({
  ^bb0(%3: tensor<f32>, %4: tensor<f32>):
    %5 = "stablehlo.add"(%3, %4) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    "stablehlo.return"(%5) : (tensor<f32>) -> ()
  }) {window_dimensions = array<i64: 2>, window_strides = array<i64: 1>, padding = dense<[[1, 2]]> : tensor<1x2xi64>, base_dilations = array<i64: 1>, window_dilations = array<i64: 1>} : (tensor<2xf32>, tensor<f32>) -> tensor<4xf32>
  return %2 : tensor<4xf32>
}
