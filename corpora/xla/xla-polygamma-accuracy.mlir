// Found on xla/x86_64/host, version 0.10.2: inaccurate.
// TARGET: xla/x86_64/host
// INPUT: dense<477.0> : tensor<2x1x2x2x2xf32>
// EXPECT: dense<-1.16385276e-10> : tensor<2x1x2x2x2xf32>
func.func @main(%0: tensor<2x1x2x2x2xf32>) -> tensor<2x1x2x2x2xf32> {
  %1 = "stablehlo.constant"() {value = dense<4.0> : tensor<2x1x2x2x2xf32>} : () -> tensor<2x1x2x2x2xf32>
  %2 = "chlo.polygamma"(%1, %0) : (tensor<2x1x2x2x2xf32>, tensor<2x1x2x2x2xf32>) -> tensor<2x1x2x2x2xf32>
  return %2 : tensor<2x1x2x2x2xf32>
}
