// Found on xla/x86_64/sse4_2, version 0.10.2: mismatch.
// TARGET: xla/x86_64/sse4_2
// INPUT: dense<-6.0> : tensor<f32>, dense<false> : tensor<1x1x2x1xi1>
// EXPECT: dense<-0.0> : tensor<1x1x2x1xf32>
func.func @main(%0: tensor<f32>, %1: tensor<1x1x2x1xi1>) -> tensor<1x1x2x1xf32> {
  %2 = "stablehlo.convert"(%1) : (tensor<1x1x2x1xi1>) -> tensor<1x1x2x1xf32>
  %3 = "chlo.broadcast_divide"(%2, %0) : (tensor<1x1x2x1xf32>, tensor<f32>) -> tensor<1x1x2x1xf32>
  return %3 : tensor<1x1x2x1xf32>
}
