// Found on iree/x86_64/host, version 3.14.0: inaccurate.
// TARGET: iree/x86_64/host
// INPUT: dense<4.75> : tensor<1xf64>, dense<986.968677199034> : tensor<1xf64>
// EXPECT: dense<1.5781781507292752e-12> : tensor<1xf64>
func.func @main(%0: tensor<1xf64>, %1: tensor<1xf64>) -> tensor<1xf64> {
  %2 = "chlo.zeta"(%0, %1) : (tensor<1xf64>, tensor<1xf64>) -> tensor<1xf64>
  return %2 : tensor<1xf64>
}
