// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/reference
// INPUT: dense<-1> : tensor<1xi32>, dense<1> : tensor<1xi32>
// EXPECT: dense<2147483647> : tensor<1xi32>
func.func @main(%0: tensor<1xi32>, %1: tensor<1xi32>) -> tensor<1xi32> {
  %2 = "stablehlo.shift_right_logical"(%0, %1) : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
  return %2 : tensor<1xi32>
}
