// Found on iree/x86_64/host, version 3.14.0: mismatch.
// TARGET: iree/x86_64/host
// INPUT: dense<0.0> : tensor<1xf16>, dense<0.0> : tensor<1xf16>
// EXPECT: dense<1.0> : tensor<1xf16>
func.func @main(%0: tensor<1xf16>, %1: tensor<1xf16>) -> tensor<1xf16> {
  %2 = "stablehlo.power"(%1, %0) : (tensor<1xf16>, tensor<1xf16>) -> tensor<1xf16>
  return %2 : tensor<1xf16>
}
