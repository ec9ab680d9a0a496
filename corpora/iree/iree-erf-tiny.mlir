// Found on iree/x86_64/host, version 3.14.0: inaccurate.
// TARGET: iree/x86_64/host
// INPUT: dense<1.4546234e-37> : tensor<1xf32>
// EXPECT: dense<1.6413667e-37> : tensor<1xf32>
func.func @main(%0: tensor<1xf32>) -> tensor<1xf32> {
  %1 = "chlo.erf"(%0) : (tensor<1xf32>) -> tensor<1xf32>
  return %1 : tensor<1xf32>
}
