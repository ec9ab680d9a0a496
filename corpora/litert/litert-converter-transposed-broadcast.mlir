// The converter moves a transpose in front of a broadcast, and puts the axes in the wrong order.
// TARGET: litert/x86_64/optimized
// INPUT: dense<[[[[1.0, 1.0]], [[1.0, 1.0]]], [[[1.0, 1.0]], [[-1.0, 1.0]]]]> : tensor<2x2x1x2xf32>
// EXPECT: dense<[[[[[1.0, 1.0], [1.0, -1.0]]], [[[1.0, 1.0], [1.0, -1.0]]]], [[[[1.0, 1.0], [1.0, 1.0]]], [[[1.0, 1.0], [1.0, 1.0]]]]]> : tensor<2x2x1x2x2xf32>
func.func @main(%0: tensor<2x2x1x2xf32>) -> tensor<2x2x1x2x2xf32> {
  %1 = "stablehlo.broadcast_in_dim"(%0) {broadcast_dimensions = array<i64: 0, 1, 2, 3>} : (tensor<2x2x1x2xf32>) -> tensor<2x2x2x2x1xf32>
  %2 = "stablehlo.transpose"(%1) {permutation = array<i64: 3, 2, 4, 1, 0>} : (tensor<2x2x2x2x1xf32>) -> tensor<2x2x1x2x2xf32>
  return %2 : tensor<2x2x1x2x2xf32>
}
