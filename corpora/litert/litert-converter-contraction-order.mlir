// Found on litert/x86_64/optimized, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/optimized
// INPUT: dense<[[[[1.0], [1.0]]], [[[0.0], [1.0]]]]> : tensor<2x1x2x1xf32>, dense<[[[1.0, 1.0]], [[3.0, 1.0]]]> : tensor<2x1x2xf32>
// EXPECT: dense<5.0> : tensor<1x1x1xf32>
func.func @main(%0: tensor<2x1x2x1xf32>, %1: tensor<2x1x2xf32>) -> tensor<1x1x1xf32> {
  %2 = "stablehlo.dot_general"(%0, %1) {dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [2, 0], rhs_contracting_dimensions = [0, 2]>} : (tensor<2x1x2x1xf32>, tensor<2x1x2xf32>) -> tensor<1x1x1xf32>
  return %2 : tensor<1x1x1xf32>
}
