// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/reference
// INPUT: dense<0x7F800000> : tensor<1x1x1x1xf32>
// EXPECT: dense<0x7F800000> : tensor<1x1x1x1xf32>
func.func @main(%0: tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32> {
  %1 = "tfl.pseudo_const"() {value = dense<-3> : tensor<1xi32>} : () -> tensor<1xi32>
  %2 = "tfl.reduce_min"(%0, %1) {keep_dims = true} : (tensor<1x1x1x1xf32>, tensor<1xi32>) -> tensor<1x1x1x1xf32>
  return %2 : tensor<1x1x1x1xf32>
}
