// Found on xla/x86_64/avx2, version 0.10.2: mismatch.
// TARGET: xla/x86_64/avx2
// INPUT: dense<0x7FC00000> : tensor<1xf32>
// EXPECT: dense<false> : tensor<1xi1>
func.func @main(%0: tensor<1xf32>) -> tensor<1xi1> {
  %1 = "stablehlo.exponential"(%0) : (tensor<1xf32>) -> tensor<1xf32>
  %2 = "stablehlo.constant"() {value = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %3 = "stablehlo.compare"(%1, %2) {comparison_direction = #stablehlo<comparison_direction GE>} : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xi1>
  return %3 : tensor<1xi1>
}
