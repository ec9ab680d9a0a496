// Found on xla/x86_64/sse4_2, version 0.10.2: rejected.
// TARGET: xla/x86_64/sse4_2
// INPUT: dense<1.0> : tensor<1xf8E5M2>
// EXPECT: dense<1.0> : tensor<1xf8E5M2>
func.func @main(%0: tensor<1xf8E5M2>) -> tensor<1xf8E5M2> {
  %1 = "chlo.square"(%0) : (tensor<1xf8E5M2>) -> tensor<1xf8E5M2>
  return %1 : tensor<1xf8E5M2>
}
