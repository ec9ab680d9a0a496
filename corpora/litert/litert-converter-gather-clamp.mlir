// Found on litert/x86_64/xnnpack, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/xnnpack
// INPUT: dense<1> : tensor<1x3xi64>, dense<1> : tensor<1x1x1xi32>
// EXPECT: dense<1> : tensor<1x1x1xi32>
func.func @main(%0: tensor<1x3xi64>, %1: tensor<1x1x1xi32>) -> tensor<1x1x1xi32> {
  %2 = "stablehlo.gather"(%1, %0) {slice_sizes = array<i64: 1, 1, 1>, dimension_numbers = #stablehlo.gather<offset_dims = [1, 2], collapsed_slice_dims = [1], start_index_map = [1, 0, 2], index_vector_dim = 1>} : (tensor<1x1x1xi32>, tensor<1x3xi64>) -> tensor<1x1x1xi32>
  return %2 : tensor<1x1x1xi32>
}
