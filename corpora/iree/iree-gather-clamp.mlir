// Found on iree/x86_64/host, version 3.14.0: crash.
// TARGET: iree/x86_64/host
// INPUT: dense<[-114, -85]> : tensor<2xi32>, dense<1073741825> : tensor<1x1xi64>
// EXPECT: dense<-85> : tensor<1xi32>
func.func @main(%0: tensor<2xi32>, %1: tensor<1x1xi64>) -> tensor<1xi32> {
  %2 = "stablehlo.gather"(%0, %1) {slice_sizes = array<i64: 1>, dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>} : (tensor<2xi32>, tensor<1x1xi64>) -> tensor<1xi32>
  return %2 : tensor<1xi32>
}
