// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): crash.
// TARGET: litert/x86_64/reference
// INPUT: dense<[[[0.0], [-4.0], [-2.0]], [[-2.0], [-1.0], [-3.0]], [[-4.0], [-2.0], [-3.0]]]> : tensor<3x3x1xf32>, dense<2> : tensor<i32>
// EXPECT: dense<[[-4.0], [-2.0]]> : tensor<2x1xf32>
func.func @main(%0: tensor<3x3x1xf32>, %1: tensor<i32>) -> tensor<2x1xf32> {
  %2 = "stablehlo.constant"() {value = dense<[1, 2, 1]> : tensor<3xi32>} : () -> tensor<3xi32>
  %3 = "stablehlo.dynamic_gather"(%0, %1, %2) {dimension_numbers = #stablehlo.gather<offset_dims = [0, 1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 0>} : (tensor<3x3x1xf32>, tensor<i32>, tensor<3xi32>) -> tensor<2x1xf32>
  return %3 : tensor<2x1xf32>
}
