// A window that is partly outside is dropped whole. StableHLO drops only the elements that are outside.
// TARGET: xla/x86_64
// INPUT: dense<1.0> : tensor<2xf32>, dense<1.0> : tensor<3x2x2xf32>
// EXPECT: dense<5.0> : tensor<2xf32>
func.func @main(%0: tensor<2xf32>, %1: tensor<3x2x2xf32>) -> tensor<2xf32> {
  %2 = "stablehlo.constant"() {value = dense<[[[-1], [1]], [[0], [4]], [[0], [0]]]> : tensor<3x2x1xi32>} : () -> tensor<3x2x1xi32>
  %3 = "stablehlo.scatter"(%0, %2, %1) ({
  ^bb0(%4: tensor<f32>, %5: tensor<f32>):
    %6 = "stablehlo.add"(%4, %5) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    "stablehlo.return"(%6) : (tensor<f32>) -> ()
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], scatter_dims_to_operand_dims = [0], index_vector_dim = 2>} : (tensor<2xf32>, tensor<3x2x1xi32>, tensor<3x2x2xf32>) -> tensor<2xf32>
  return %3 : tensor<2xf32>
}
// -----
// TARGET: xla/x86_64/host
// INPUT: dense<1> : tensor<1xi8>, dense<-0.0> : tensor<192x1xf32>, dense<1.0> : tensor<192xf32>
// EXPECT: dense<[1.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0, -0.0]> : tensor<192xf32>
func.func @main(%0: tensor<1xi8>, %1: tensor<192x1xf32>, %2: tensor<192xf32>) -> tensor<192xf32> {
  %3 = "stablehlo.scatter"(%2, %0, %1) ({
  ^bb0(%4: tensor<f32>, %5: tensor<f32>):
    %6 = "stablehlo.minimum"(%4, %5) : (tensor<f32>, tensor<f32>) -> tensor<f32>
    "stablehlo.return"(%6) : (tensor<f32>) -> ()
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>} : (tensor<192xf32>, tensor<1xi8>, tensor<192x1xf32>) -> tensor<192xf32>
  return %3 : tensor<192xf32>
}
