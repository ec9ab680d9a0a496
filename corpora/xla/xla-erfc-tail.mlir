// Found on xla/x86_64/host, version 0.10.2: inaccurate.
// TARGET: xla/x86_64/host
// INPUT: dense<6.057395> : tensor<1xf32>
// EXPECT: dense<1.0672408e-17> : tensor<1xf32>
func.func @main(%0: tensor<1xf32>) -> tensor<1xf32> {
  %1 = "chlo.erfc"(%0) : (tensor<1xf32>) -> tensor<1xf32>
  return %1 : tensor<1xf32>
}
