// Found on iree/x86_64/host, version 3.14.0: mismatch.
// TARGET: iree/x86_64/host
// INPUT: dense<228> : tensor<1x1xui8>, dense<1> : tensor<1x1xui8>
// EXPECT: dense<228> : tensor<1x1xi32>
func.func @main(%0: tensor<1x1xui8>, %1: tensor<1x1xui8>) -> tensor<1x1xi32> {
  %2 = "stablehlo.dot"(%0, %1) : (tensor<1x1xui8>, tensor<1x1xui8>) -> tensor<1x1xi32>
  return %2 : tensor<1x1xi32>
}
