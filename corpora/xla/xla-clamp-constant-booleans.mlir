// Found on xla/x86_64/host, version 0.10.2: mismatch.
// TARGET: xla/x86_64/host
// INPUT:
// EXPECT: dense<false> : tensor<1xi1>
func.func @main() -> tensor<1xi1> {
  %0 = "stablehlo.constant"() {value = dense<false> : tensor<1xi1>} : () -> tensor<1xi1>
  %1 = "stablehlo.constant"() {value = dense<false> : tensor<1xi1>} : () -> tensor<1xi1>
  %2 = "stablehlo.constant"() {value = dense<true> : tensor<1xi1>} : () -> tensor<1xi1>
  %3 = "stablehlo.clamp"(%1, %0, %2) : (tensor<1xi1>, tensor<1xi1>, tensor<1xi1>) -> tensor<1xi1>
  return %3 : tensor<1xi1>
}
