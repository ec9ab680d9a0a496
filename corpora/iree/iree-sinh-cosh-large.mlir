// Found on iree/x86_64/host, version 3.14.0: inaccurate.
// TARGET: iree/x86_64/host
// INPUT: dense<-629.0> : tensor<1xf64>
// EXPECT: dense<7.416502056433303e272> : tensor<1xf64>
func.func @main(%0: tensor<1xf64>) -> tensor<1xf64> {
  %1 = "chlo.cosh"(%0) : (tensor<1xf64>) -> tensor<1xf64>
  return %1 : tensor<1xf64>
}
