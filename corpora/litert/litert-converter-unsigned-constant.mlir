// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): rejected.
// TARGET: litert/x86_64/reference
// INPUT: dense<[[-2.0], [4.0]]> : tensor<2x1xf32>, dense<[[1, 0]]> : tensor<1x2xui64>
// EXPECT: dense<[[[-2.0], [4.0]]]> : tensor<1x2x1xf32>
func.func @main(%0: tensor<2x1xf32>, %1: tensor<1x2xui64>) -> tensor<1x2x1xf32> {
  %2 = "stablehlo.constant"() {value = dense<[2, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %3 = "stablehlo.dynamic_gather"(%0, %1, %2) {dimension_numbers = #stablehlo.gather<offset_dims = [1, 2], start_index_map = [1, 0], index_vector_dim = 1>} : (tensor<2x1xf32>, tensor<1x2xui64>, tensor<2xi32>) -> tensor<1x2x1xf32>
  return %3 : tensor<1x2x1xf32>
}
