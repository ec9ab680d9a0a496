// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): crash.
// TARGET: litert/x86_64/reference
// INPUT: dense<2> : tensor<1x1x1xui8>, dense<3> : tensor<1x1x1xui8>
// EXPECT: dense<false> : tensor<1x1x1xi1>
func.func @main(%0: tensor<1x1x1xui8>, %1: tensor<1x1x1xui8>) -> tensor<1x1x1xi1> {
  %2 = "tfl.equal"(%0, %1) : (tensor<1x1x1xui8>, tensor<1x1x1xui8>) -> tensor<1x1x1xi1>
  return %2 : tensor<1x1x1xi1>
}
