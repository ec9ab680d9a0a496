// An update far outside the operand crashes the runtime. StableHLO drops it.
// TARGET: iree/x86_64
// INPUT: dense<3430985642992279295> : tensor<1x1xi64>, dense<-3.405099> : tensor<1xf32>, dense<-4.4269075> : tensor<1x1xf32>
// EXPECT: dense<-4.4269075> : tensor<1x1xf32>
func.func @main(%0: tensor<1x1xi64>, %1: tensor<1xf32>, %2: tensor<1x1xf32>) -> tensor<1x1xf32> {
  %3 = "stablehlo.scatter"(%2, %0, %1) ({
  ^bb0(%4: tensor<f32>, %5: tensor<f32>):
    "stablehlo.return"(%5) : (tensor<f32>) -> ()
  }) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [1], input_batching_dims = [0], scatter_indices_batching_dims = [1], scatter_dims_to_operand_dims = [1], index_vector_dim = 0>} : (tensor<1x1xf32>, tensor<1x1xi64>, tensor<1xf32>) -> tensor<1x1xf32>
  return %3 : tensor<1x1xf32>
}
