// A mismatch on litert/x86_64/optimized, version 2.4.1 (converter 0.5.0).
// TARGET: litert/x86_64/optimized
// INPUT: dense<-3.0> : tensor<1x1xf32>, dense<1.0> : tensor<f32>
// EXPECT: dense<1.0> : tensor<1x1xf32>
func.func @main(%0: tensor<1x1xf32>, %1: tensor<f32>) -> tensor<1x1xf32> {
  %2 = "stablehlo.reduce"(%0, %1) ({
  ^bb0(%3: tensor<f32>, %4: tensor<f32>):
    %5 = "stablehlo.maximum"(%3, %4) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    "stablehlo.return"(%5) : (tensor<f32>) -> ()
  }) {dimensions = array<i64>} : (tensor<1x1xf32>, tensor<f32>) -> tensor<1x1xf32>
  return %2 : tensor<1x1xf32>
}
