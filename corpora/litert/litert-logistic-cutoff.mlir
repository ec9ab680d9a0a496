// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): inaccurate.
// TARGET: litert/x86_64/reference
// INPUT: dense<-10.0> : tensor<1xf32>
// EXPECT: dense<4.539787e-5> : tensor<1xf32>
func.func @main(%0: tensor<1xf32>) -> tensor<1xf32> {
  %1 = "tfl.logistic"(%0) : (tensor<1xf32>) -> tensor<1xf32>
  return %1 : tensor<1xf32>
}
