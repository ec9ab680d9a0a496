// top_k passes over NaN, and gives the -inf that it starts from.
// TARGET: iree/x86_64/host
// INPUT: dense<0x7FC0> : tensor<1x1xbf16>
// EXPECT: dense<0x7FC0> : tensor<1x1xbf16>, dense<0> : tensor<1x1xi32>
func.func @main(%0: tensor<1x1xbf16>) -> (tensor<1x1xbf16>, tensor<1x1xi32>) {
  %1, %2 = "chlo.top_k"(%0) {k = 1 : i64} : (tensor<1x1xbf16>) -> (tensor<1x1xbf16>, tensor<1x1xi32>)
  return %1, %2 : tensor<1x1xbf16>, tensor<1x1xi32>
}
