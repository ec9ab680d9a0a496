// Found on iree/x86_64/host, version 3.14.0: mismatch.
// TARGET: iree/x86_64/host
// INPUT: dense<1> : tensor<ui32>, dense<1> : tensor<1x1xi32>
// EXPECT: dense<1> : tensor<1x1xi32>
func.func @main(%0: tensor<ui32>, %1: tensor<1x1xi32>) -> tensor<1x1xi32> {
  %2 = "stablehlo.constant"() {value = dense<5> : tensor<1x1xi32>} : () -> tensor<1x1xi32>
  %3 = "stablehlo.scatter"(%1, %0, %2) ({
  ^bb0(%4: tensor<i32>, %5: tensor<i32>):
    "stablehlo.return"(%5) : (tensor<i32>) -> ()
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0, 1], scatter_dims_to_operand_dims = [0], index_vector_dim = 0>} : (tensor<1x1xi32>, tensor<ui32>, tensor<1x1xi32>) -> tensor<1x1xi32>
  return %3 : tensor<1x1xi32>
}
