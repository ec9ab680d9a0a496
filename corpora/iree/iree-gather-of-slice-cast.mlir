// Found on iree/x86_64/host, version 3.14.0: rejected.
// TARGET: iree/x86_64/host
// INPUT: dense<0.0> : tensor<2x1x3xf64>, dense<[[[0, 0, 160]], [[-1, 0, 1]], [[0, 0, 1]]]> : tensor<3x1x3xi64>
// EXPECT: dense<0.0> : tensor<3x1x1xf64>
func.func @main(%0: tensor<2x1x3xf64>, %1: tensor<3x1x3xi64>) -> tensor<3x1x1xf64> {
  %2 = "stablehlo.constant"() {value = dense<0> : tensor<3xi64>} : () -> tensor<3xi64>
  %3 = "stablehlo.constant"() {value = dense<[2, 1, 3]> : tensor<3xi64>} : () -> tensor<3xi64>
  %4 = "stablehlo.constant"() {value = dense<[1, 1, 3]> : tensor<3xi64>} : () -> tensor<3xi64>
  %5 = "stablehlo.real_dynamic_slice"(%0, %2, %3, %4) : (tensor<2x1x3xf64>, tensor<3xi64>, tensor<3xi64>, tensor<3xi64>) -> tensor<2x1x1xf64>
  %6 = "stablehlo.gather"(%5, %1) {slice_sizes = array<i64: 1, 1, 1>, dimension_numbers = #stablehlo.gather<offset_dims = [2], collapsed_slice_dims = [0, 2], start_index_map = [0, 2, 1], index_vector_dim = 2>} : (tensor<2x1x1xf64>, tensor<3x1x3xi64>) -> tensor<3x1x1xf64>
  return %6 : tensor<3x1x1xf64>
}
