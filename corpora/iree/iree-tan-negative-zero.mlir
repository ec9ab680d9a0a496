// The tangent of -0 is 0.
// TARGET: iree/x86_64
// INPUT: dense<-0.0> : tensor<1xf8E4M3FN>
// EXPECT: dense<-0.0> : tensor<1xf8E4M3FN>
func.func @main(%0: tensor<1xf8E4M3FN>) -> tensor<1xf8E4M3FN> {
  %1 = "stablehlo.tan"(%0) : (tensor<1xf8E4M3FN>) -> tensor<1xf8E4M3FN>
  return %1 : tensor<1xf8E4M3FN>
}
