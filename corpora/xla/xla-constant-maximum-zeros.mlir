// A maximum or a minimum of the two zeros is folded to the first of them. StableHLO orders -0 below 0.
// TARGET: xla/x86_64/host
// INPUT:
// EXPECT: dense<[[0.0, 6.0], [0.0, 6.0]]> : tensor<2x2xf32>
func.func @main() -> tensor<2x2xf32> {
  %c = stablehlo.constant dense<[-0.0, 6.0]> : tensor<2xf32>
  %x = stablehlo.broadcast_in_dim %c, dims = [1] : (tensor<2xf32>) -> tensor<2x2xf32>
  %y = stablehlo.constant dense<0.0> : tensor<2x2xf32>
  %r = stablehlo.maximum %x, %y : tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}
