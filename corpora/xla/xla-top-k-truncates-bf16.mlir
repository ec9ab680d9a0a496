// A computed bf16 goes into top_k as an unrounded f32, and the values that come out are cut and not rounded.
// TARGET: xla/x86_64/host
// INPUT: dense<1.5234375> : tensor<3xbf16>
// EXPECT: dense<1.234375> : tensor<3xbf16>
func.func @main(%0: tensor<3xbf16>) -> tensor<3xbf16> {
  %1 = "stablehlo.sqrt"(%0) : (tensor<3xbf16>) -> tensor<3xbf16>
  %2, %3 = "chlo.top_k"(%1) {k = 3 : i64} : (tensor<3xbf16>) -> (tensor<3xbf16>, tensor<3xi32>)
  return %2 : tensor<3xbf16>
}
// -----
// TARGET: xla/x86_64/sse4_2
// INPUT: dense<2.21875> : tensor<1x1x1x16xbf16>
// EXPECT: dense<4.9375> : tensor<1x1x1x16xbf16>
func.func @main(%0: tensor<1x1x1x16xbf16>) -> tensor<1x1x1x16xbf16> {
  %1 = "chlo.square"(%0) : (tensor<1x1x1x16xbf16>) -> tensor<1x1x1x16xbf16>
  %2, %3 = "chlo.top_k"(%1) {k = 16 : i64} : (tensor<1x1x1x16xbf16>) -> (tensor<1x1x1x16xbf16>, tensor<1x1x1x16xi32>)
  return %2 : tensor<1x1x1x16xbf16>
}
