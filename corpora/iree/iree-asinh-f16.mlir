// asinh of f16 takes the logarithm of a sum that was rounded to f16, which loses a small result.
// TARGET: iree/x86_64/x86-64
// INPUT: dense<0.009170532> : tensor<1xf16>
// EXPECT: dense<0.009170532> : tensor<1xf16>
func.func @main(%0: tensor<1xf16>) -> tensor<1xf16> {
  %1 = "chlo.asinh"(%0) : (tensor<1xf16>) -> tensor<1xf16>
  return %1 : tensor<1xf16>
}
