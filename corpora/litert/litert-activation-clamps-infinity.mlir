// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/reference
// INPUT: dense<0xFF800000> : tensor<1xf32>, dense<1.0> : tensor<1xf32>
// EXPECT: dense<0xFF800000> : tensor<1xf32>
func.func @main(%0: tensor<1xf32>, %1: tensor<1xf32>) -> tensor<1xf32> {
  %2 = "tfl.add"(%0, %1) {fused_activation_function = "NONE"} : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  return %2 : tensor<1xf32>
}
