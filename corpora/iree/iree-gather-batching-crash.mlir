// Found on iree/x86_64/host, version 3.14.0: crash.
// TARGET: iree/x86_64/host
// INPUT: dense<-3.015625> : tensor<1x1x1xbf16>, dense<0> : tensor<1x1x1x1xi32>
// EXPECT: dense<-3.015625> : tensor<1x1x1x1xbf16>
func.func @main(%0: tensor<1x1x1xbf16>, %1: tensor<1x1x1x1xi32>) -> tensor<1x1x1x1xbf16> {
  %2 = "stablehlo.gather"(%0, %1) {slice_sizes = array<i64: 1, 1, 1>, dimension_numbers = #stablehlo.gather<offset_dims = [2], collapsed_slice_dims = [0], operand_batching_dims = [2], start_indices_batching_dims = [3], start_index_map = [0], index_vector_dim = 1>} : (tensor<1x1x1xbf16>, tensor<1x1x1x1xi32>) -> tensor<1x1x1x1xbf16>
  return %2 : tensor<1x1x1x1xbf16>
}
