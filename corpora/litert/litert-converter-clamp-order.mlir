// Found on litert/x86_64/xnnpack, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/xnnpack
// INPUT: dense<1.0> : tensor<1xf32>, dense<-4.0> : tensor<1xf32>, dense<1.0> : tensor<1xf32>
// EXPECT: dense<-4.0> : tensor<1xf32>
func.func @main(%0: tensor<1xf32>, %1: tensor<1xf32>, %2: tensor<1xf32>) -> tensor<1xf32> {
  %3 = "stablehlo.clamp"(%0, %2, %1) : (tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  return %3 : tensor<1xf32>
}
