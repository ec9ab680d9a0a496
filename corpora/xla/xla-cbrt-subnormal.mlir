// Found on xla/x86_64/host, version 0.10.2: inaccurate.
// TARGET: xla/x86_64/host
// INPUT: dense<9.1835e-41> : tensor<1xbf16>
// EXPECT: dense<4.5075055e-14> : tensor<1xbf16>
func.func @main(%0: tensor<1xbf16>) -> tensor<1xbf16> {
  %1 = "stablehlo.cbrt"(%0) : (tensor<1xbf16>) -> tensor<1xbf16>
  return %1 : tensor<1xbf16>
}
