// Found on iree/x86_64/host, version 3.14.0: mismatch.
// TARGET: iree/x86_64/host
// INPUT: dense<1> : tensor<1xi32>
// EXPECT: dense<1> : tensor<1xi32>
func.func @main(%0: tensor<1xi32>) -> tensor<1xi32> {
  %1 = "stablehlo.constant"() {value = dense<[[4398046511104, 2, 1]]> : tensor<1x3xi64>} : () -> tensor<1x3xi64>
  %2 = "stablehlo.constant"() {value = dense<[[-32, -53, -117]]> : tensor<1x3xi32>} : () -> tensor<1x3xi32>
  %3 = "stablehlo.scatter"(%0, %1, %2) ({
  ^bb0(%4: tensor<i32>, %5: tensor<i32>):
    "stablehlo.return"(%5) : (tensor<i32>) -> ()
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 0>} : (tensor<1xi32>, tensor<1x3xi64>, tensor<1x3xi32>) -> tensor<1xi32>
  return %3 : tensor<1xi32>
}
