// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/reference
// INPUT: dense<[[[[1], [1]], [[0], [1]]]]> : tensor<1x2x2x1xi64>
// EXPECT: dense<[[[[[1, 1]], [[0, 0]]], [[[1, 1]], [[1, 1]]]]]> : tensor<1x2x2x1x2xi64>
func.func @main(%0: tensor<1x2x2x1xi64>) -> tensor<1x2x2x1x2xi64> {
  %1 = "stablehlo.broadcast_in_dim"(%0) {broadcast_dimensions = array<i64: 0, 2, 1, 3>} : (tensor<1x2x2x1xi64>) -> tensor<1x2x2x1x2xi64>
  return %1 : tensor<1x2x2x1x2xi64>
}
