// Found on iree/x86_64/host, version 3.14.0: rejected.
// TARGET: iree/x86_64/host
// INPUT: dense<true> : tensor<2xi1>, dense<[[true, false], [false, true]]> : tensor<2x2xi1>
// EXPECT: dense<true> : tensor<2xi1>
func.func @main(%0: tensor<2xi1>, %1: tensor<2x2xi1>) -> tensor<2xi1> {
  %2 = "stablehlo.dot_general"(%0, %1) {dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = [0], rhs_contracting_dimensions = [0]>} : (tensor<2xi1>, tensor<2x2xi1>) -> tensor<2xi1>
  return %2 : tensor<2xi1>
}
