// The first sum is exact in any order. The second can round so much in bf16 that nothing can be said of it.
// INPUT: dense<0.0> : tensor<512xbf16>, dense<1.0> : tensor<512xbf16>
// EXPECT: dense<0.0> : tensor<bf16>
// INPUT: dense<0.1> : tensor<512xbf16>, dense<1.0> : tensor<512xbf16>
// EXPECT: dense<40.0> : tensor<bf16>
func.func @main(%x: tensor<512xbf16>, %y: tensor<512xbf16>) -> tensor<bf16> {
  %r = stablehlo.dot_general %x, %y, contracting_dims = [0] x [0] : (tensor<512xbf16>, tensor<512xbf16>) -> tensor<bf16>
  return %r : tensor<bf16>
}
