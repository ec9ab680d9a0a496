// Found on xla/x86_64/sse4_2, version 0.10.2: mismatch.
// TARGET: xla/x86_64/sse4_2
// INPUT: dense<-0.0> : tensor<1xf32>
// EXPECT: dense<0x7FC00000> : tensor<1xf32>
func.func @main(%0: tensor<1xf32>) -> tensor<1xf32> {
  %1 = "stablehlo.rsqrt"(%0) : (tensor<1xf32>) -> tensor<1xf32>
  %2 = "stablehlo.log"(%1) : (tensor<1xf32>) -> tensor<1xf32>
  return %2 : tensor<1xf32>
}
