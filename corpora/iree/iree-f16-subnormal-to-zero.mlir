// Where the processor does not convert f16 itself, a subnormal result becomes 0.
// TARGET: iree/x86_64/x86-64
// INPUT: dense<0.011802673> : tensor<1xf16>, dense<0.0013103485> : tensor<1xf16>
// EXPECT: dense<1.5437603e-5> : tensor<1xf16>
func.func @main(%0: tensor<1xf16>, %1: tensor<1xf16>) -> tensor<1xf16> {
  %2 = "stablehlo.multiply"(%0, %1) : (tensor<1xf16>, tensor<1xf16>) -> tensor<1xf16>
  return %2 : tensor<1xf16>
}
