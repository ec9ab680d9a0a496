// Found on litert/x86_64/xnnpack, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/xnnpack
// INPUT: dense<0xFF800000> : tensor<2x1x1xf32>
// EXPECT: dense<0x7F800000> : tensor<2x1x1xf32>
func.func @main(%0: tensor<2x1x1xf32>) -> tensor<2x1x1xf32> {
  %1 = "stablehlo.constant"() {value = dense<0.5> : tensor<2x1x1xf32>} : () -> tensor<2x1x1xf32>
  %2 = "stablehlo.power"(%0, %1) : (tensor<2x1x1xf32>, tensor<2x1x1xf32>) -> tensor<2x1x1xf32>
  return %2 : tensor<2x1x1xf32>
}
