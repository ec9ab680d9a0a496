// Found on xla/x86_64/avx, version 0.12.2: mismatch.
// TARGET: xla/x86_64/avx
// INPUT:
// EXPECT: dense<true> : tensor<1xi1>
func.func @main() -> tensor<1xi1> {
  %0 = "stablehlo.constant"() {value = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %1 = "stablehlo.constant"() {value = dense<-0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %2 = "stablehlo.compare"(%0, %1) {comparison_direction = #stablehlo<comparison_direction GT>, compare_type = #stablehlo<comparison_type TOTALORDER>} : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xi1>
  return %2 : tensor<1xi1>
}
