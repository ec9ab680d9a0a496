// Found on iree/x86_64/host, version 3.14.0: inaccurate.
// TARGET: iree/x86_64/host
// INPUT: dense<8.068202> : tensor<1xf32>
// EXPECT: dense<3.7204125e-30> : tensor<1xf32>
func.func @main(%0: tensor<1xf32>) -> tensor<1xf32> {
  %1 = "chlo.erfc"(%0) : (tensor<1xf32>) -> tensor<1xf32>
  return %1 : tensor<1xf32>
}
