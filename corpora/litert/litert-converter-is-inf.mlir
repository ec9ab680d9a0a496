// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/reference
// INPUT: dense<0xFF800000> : tensor<1xf32>
// EXPECT: dense<true> : tensor<1xi1>
func.func @main(%0: tensor<1xf32>) -> tensor<1xi1> {
  %1 = "tf.IsInf"(%0) : (tensor<1xf32>) -> tensor<1xi1>
  return %1 : tensor<1xi1>
}
