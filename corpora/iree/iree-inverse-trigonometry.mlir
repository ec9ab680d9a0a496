// Found on iree/x86_64/host, version 3.14.0: inaccurate.
// TARGET: iree/x86_64/host
// INPUT: dense<0.5450584> : tensor<1xf32>
// EXPECT: dense<0.5764588> : tensor<1xf32>
func.func @main(%0: tensor<1xf32>) -> tensor<1xf32> {
  %1 = "chlo.asin"(%0) : (tensor<1xf32>) -> tensor<1xf32>
  return %1 : tensor<1xf32>
}
