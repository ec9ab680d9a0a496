// Found on iree/x86_64/host, version 3.14.0: rejected.
// TARGET: iree/x86_64/host
// INPUT: dense<2.0> : tensor<1x1x1x1xf32>, dense<[[[[19]]], [[[21]]]]> : tensor<2x1x1x1xi32>, dense<-1.6198059> : tensor<1xf32>, dense<1.0> : tensor<1x2x1xf32>, dense<0.7069874> : tensor<1x1x1x1xf32>
// EXPECT: dense<0.7069874> : tensor<1x1x1x1xf32>, dense<1.0> : tensor<1x2x1xf32>, dense<2.0> : tensor<1x1x1x1x1x1xf32>, dense<-1.1744134> : tensor<1xf32>
func.func @main(%0: tensor<1x1x1x1xf32>, %1: tensor<2x1x1x1xi32>, %2: tensor<1xf32>, %3: tensor<1x2x1xf32>, %4: tensor<1x1x1x1xf32>) -> (tensor<1x1x1x1xf32>, tensor<1x2x1xf32>, tensor<1x1x1x1x1x1xf32>, tensor<1xf32>) {
  %5 = "stablehlo.cbrt"(%2) : (tensor<1xf32>) -> tensor<1xf32>
  %6 = "stablehlo.constant"() {value = dense<1> : tensor<4xi32>} : () -> tensor<4xi32>
  %7 = "stablehlo.dynamic_gather"(%0, %1, %6) {dimension_numbers = #stablehlo.gather<offset_dims = [1, 2, 5], operand_batching_dims = [2], start_indices_batching_dims = [3], start_index_map = [0, 3], index_vector_dim = 0>} : (tensor<1x1x1x1xf32>, tensor<2x1x1x1xi32>, tensor<4xi32>) -> tensor<1x1x1x1x1x1xf32>
  return %4, %3, %7, %5 : tensor<1x1x1x1xf32>, tensor<1x2x1xf32>, tensor<1x1x1x1x1x1xf32>, tensor<1xf32>
}
