// Found on iree/x86_64/host, version 3.14.0: mismatch.
// TARGET: iree/x86_64/host
// INPUT: dense<false> : tensor<2x1xi1>, dense<true> : tensor<1x1xi1>, dense<16072567891702782387> : tensor<ui64>, dense<1> : tensor<ui64>
// EXPECT: dense<[[false], [true]]> : tensor<2x1xi1>
func.func @main(%0: tensor<2x1xi1>, %1: tensor<1x1xi1>, %2: tensor<ui64>, %3: tensor<ui64>) -> tensor<2x1xi1> {
  %4 = "stablehlo.dynamic_update_slice"(%0, %1, %2, %3) : (tensor<2x1xi1>, tensor<1x1xi1>, tensor<ui64>, tensor<ui64>) -> tensor<2x1xi1>
  return %4 : tensor<2x1xi1>
}
