// Found on iree/x86_64/host, version 3.14.0: mismatch.
// TARGET: iree/x86_64/host
// INPUT: dense<0.015213207> : tensor<1xf32>
// EXPECT: dense<0.015625> : tensor<1xf8E4M3FN>
func.func @main(%0: tensor<1xf32>) -> tensor<1xf8E4M3FN> {
  %1 = "stablehlo.convert"(%0) : (tensor<1xf32>) -> tensor<1xf8E4M3FN>
  return %1 : tensor<1xf8E4M3FN>
}
