// Found on iree/x86_64/host, version 3.14.0: mismatch.
// TARGET: iree/x86_64/host
// INPUT: dense<0x7F80> : tensor<1xbf16>
// EXPECT: dense<0x7F80> : tensor<1xbf16>
func.func @main(%0: tensor<1xbf16>) -> tensor<1xbf16> {
  %1 = "stablehlo.cbrt"(%0) : (tensor<1xbf16>) -> tensor<1xbf16>
  return %1 : tensor<1xbf16>
}
