// Found on xla/x86_64/host, version 0.10.2: inaccurate.
// TARGET: xla/x86_64/host
// INPUT: dense<-0.39967820428091294> : tensor<1xf64>
// EXPECT: dense<-0.5102894413390046> : tensor<1xf64>
func.func @main(%0: tensor<1xf64>) -> tensor<1xf64> {
  %1 = "stablehlo.log_plus_one"(%0) : (tensor<1xf64>) -> tensor<1xf64>
  return %1 : tensor<1xf64>
}
