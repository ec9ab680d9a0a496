// Found on litert/x86_64/optimized, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/optimized
// INPUT: dense<1.0> : tensor<1xf32>
// EXPECT: dense<3.4028235e38> : tensor<1xf32>
func.func @main(%0: tensor<1xf32>) -> tensor<1xf32> {
  %1 = "tfl.pseudo_const"() {value = dense<3.4028235e38> : tensor<1xf32>} : () -> tensor<1xf32>
  %2 = "tfl.maximum"(%0, %1) : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  return %2 : tensor<1xf32>
}
