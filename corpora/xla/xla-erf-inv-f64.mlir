// Found on xla/x86_64/host, version 0.10.2: inaccurate.
// TARGET: xla/x86_64/host
// INPUT: dense<-0.6431651754744776> : tensor<1xf64>
// EXPECT: dense<-0.6515374071231436> : tensor<1xf64>
func.func @main(%0: tensor<1xf64>) -> tensor<1xf64> {
  %1 = "chlo.erf_inv"(%0) : (tensor<1xf64>) -> tensor<1xf64>
  return %1 : tensor<1xf64>
}
