// TARGET: xla/x86_64/host
// INPUT: dense<0> : tensor<256xi32>, dense<1> : tensor<1xi8>, dense<7> : tensor<i32>
// EXPECT: dense<[0, 7]> : tensor<2xi32>
func.func @main(%0: tensor<256xi32>, %1: tensor<1xi8>, %2: tensor<i32>) -> tensor<2xi32> {
  %3 = "stablehlo.scatter"(%0, %1, %2) ({
  ^bb0(%old: tensor<i32>, %new: tensor<i32>):
    stablehlo.return %new : tensor<i32>
  }) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 0>} : (tensor<256xi32>, tensor<1xi8>, tensor<i32>) -> tensor<256xi32>
  %4 = stablehlo.slice %3 [0:2] : (tensor<256xi32>) -> tensor<2xi32>
  return %4 : tensor<2xi32>
}
