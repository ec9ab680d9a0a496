// Found on xla/x86_64/host, version 0.10.2: inaccurate.
// TARGET: xla/x86_64/host
// INPUT: dense<-0.13931613> : tensor<1xf32>, dense<69.0> : tensor<1xf32>
// EXPECT: dense<8.050355e29> : tensor<1xf32>
func.func @main(%0: tensor<1xf32>, %1: tensor<1xf32>) -> tensor<1xf32> {
  %2 = "stablehlo.exponential"(%1) : (tensor<1xf32>) -> tensor<1xf32>
  %3 = "stablehlo.exponential"(%0) : (tensor<1xf32>) -> tensor<1xf32>
  %4 = "stablehlo.multiply"(%2, %3) : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  return %4 : tensor<1xf32>
}
