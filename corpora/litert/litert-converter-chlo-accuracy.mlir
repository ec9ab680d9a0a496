// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): inaccurate.
// TARGET: litert/x86_64/reference
// INPUT: dense<1.0000219> : tensor<1xf32>
// EXPECT: dense<0.006623357> : tensor<1xf32>
func.func @main(%0: tensor<1xf32>) -> tensor<1xf32> {
  %1 = "chlo.acosh"(%0) : (tensor<1xf32>) -> tensor<1xf32>
  return %1 : tensor<1xf32>
}
