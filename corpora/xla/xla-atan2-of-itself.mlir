// TARGET: xla/x86_64/host
// INPUT:
// EXPECT: dense<[0.0, 0.7853982]> : tensor<2xf32>
func.func @main() -> tensor<2xf32> {
  %0 = stablehlo.iota dim = 0 : tensor<2xf32>
  %1 = stablehlo.atan2 %0, %0 : tensor<2xf32>
  return %1 : tensor<2xf32>
}
