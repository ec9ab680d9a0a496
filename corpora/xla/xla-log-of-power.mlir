// Found on xla/x86_64/host, version 0.10.2: mismatch.
// TARGET: xla/x86_64/host
// INPUT: dense<1.0> : tensor<f64>, dense<-1.0> : tensor<1x1x1x1xf64>
// EXPECT: dense<0x7FF8000000000000> : tensor<1x1x1x1xf64>
func.func @main(%0: tensor<f64>, %1: tensor<1x1x1x1xf64>) -> tensor<1x1x1x1xf64> {
  %2 = "chlo.broadcast_power"(%1, %0) : (tensor<1x1x1x1xf64>, tensor<f64>) -> tensor<1x1x1x1xf64>
  %3 = "stablehlo.log"(%2) : (tensor<1x1x1x1xf64>) -> tensor<1x1x1x1xf64>
  return %3 : tensor<1x1x1x1xf64>
}
