// Found on xla/x86_64/host, version 0.10.2: mismatch.
// TARGET: xla/x86_64/host
// INPUT: dense<-8> : tensor<1xi4>
// EXPECT: dense<1> : tensor<1xi4>
func.func @main(%0: tensor<1xi4>) -> tensor<1xi4> {
  %1 = "stablehlo.popcnt"(%0) : (tensor<1xi4>) -> tensor<1xi4>
  return %1 : tensor<1xi4>
}
