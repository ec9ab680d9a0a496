// With only SSE4.2, a maximum of three bf16 numbers that is then reshaped ends the process with SIGSEGV.
// TARGET: xla/x86_64/sse4_2
// INPUT: dense<[4.0, 1.0, -1.0]> : tensor<3xbf16>, dense<[0.0, 1.0, 2.0]> : tensor<3xbf16>
// EXPECT: dense<[[[4.0]], [[1.0]], [[2.0]]]> : tensor<3x1x1xbf16>
func.func @main(%0: tensor<3xbf16>, %1: tensor<3xbf16>) -> tensor<3x1x1xbf16> {
  %2 = "stablehlo.maximum"(%1, %0) : (tensor<3xbf16>, tensor<3xbf16>) -> tensor<3xbf16>
  %3 = "stablehlo.reshape"(%2) : (tensor<3xbf16>) -> tensor<3x1x1xbf16>
  return %3 : tensor<3x1x1xbf16>
}
