// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): crash.
// TARGET: litert/x86_64/reference
// INPUT: dense<[[[[true, true, true], [false, true, true]], [[true, true, true], [false, false, true]], [[true, false, true], [false, true, true]]], [[[false, true, false], [true, true, false]], [[true, true, false], [true, true, false]], [[true, true, true], [false, false, false]]]]> : tensor<2x3x2x3xi1>, dense<false> : tensor<i1>
// EXPECT: dense<false> : tensor<2x2x1x1xi1>
func.func @main(%0: tensor<2x3x2x3xi1>, %1: tensor<i1>) -> tensor<2x2x1x1xi1> {
  %2 = "stablehlo.pad"(%0, %1) {edge_padding_low = array<i64: 0, 1, -3, 1>, edge_padding_high = array<i64: 0, -2, 2, -3>, interior_padding = array<i64: 0, 0, 0, 0>} : (tensor<2x3x2x3xi1>, tensor<i1>) -> tensor<2x2x1x1xi1>
  return %2 : tensor<2x2x1x1xi1>
}
