// Several valid forms of scatter are lowered to an op that does not verify.
// TARGET: iree/x86_64
// INPUT: dense<[5.5, 2.0]> : tensor<2xf32>, dense<[[[-0.5, -4.25], [5.25, -2.75]], [[1.25, 2.0], [-4.5, -5.75]], [[-2.75, -1.75], [-4.0, 2.5]]]> : tensor<3x2x2xf32>
// EXPECT: dense<[5.5, 2.0]> : tensor<2xf32>
func.func @main(%0: tensor<2xf32>, %1: tensor<3x2x2xf32>) -> tensor<2xf32> {
  %2 = "stablehlo.constant"() {value = dense<[[[-1], [1]], [[0], [4]], [[0], [0]]]> : tensor<3x2x1xi32>} : () -> tensor<3x2x1xi32>
  %3 = "stablehlo.scatter"(%0, %2, %1) ({
  ^bb0(%4: tensor<f32>, %5: tensor<f32>):
    "stablehlo.return"(%4) : (tensor<f32>) -> ()
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], scatter_dims_to_operand_dims = [0], index_vector_dim = 2>} : (tensor<2xf32>, tensor<3x2x1xi32>, tensor<3x2x2xf32>) -> tensor<2xf32>
  return %3 : tensor<2xf32>
}
