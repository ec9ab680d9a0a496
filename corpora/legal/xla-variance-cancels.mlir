// The variance of numbers that are near each other depends on its formula.
// TARGET: xla/x86_64
// INPUT: dense<1.0> : tensor<1xf32>, dense<1.0> : tensor<1xf32>, dense<[[-3.8271568], [-3.5908897]]> : tensor<2x1xf32>
func.func @main(%0: tensor<1xf32>, %1: tensor<1xf32>, %2: tensor<2x1xf32>) -> tensor<1xf32> {
  %3, %4, %5 = "stablehlo.batch_norm_training"(%2, %0, %1) {feature_index = 1 : i64, epsilon = 0.25 : f32} : (tensor<2x1xf32>, tensor<1xf32>, tensor<1xf32>) -> (tensor<2x1xf32>, tensor<1xf32>, tensor<1xf32>)
  return %5 : tensor<1xf32>
}
