// Found on xla/x86_64/host, version 0.10.2: mismatch.
// TARGET: xla/x86_64/host
// INPUT:
// EXPECT: dense<true> : tensor<1xi1>
func.func @main() -> tensor<1xi1> {
  %0 = "stablehlo.constant"() {value = dense<true> : tensor<1xi1>} : () -> tensor<1xi1>
  %1 = "stablehlo.constant"() {value = dense<true> : tensor<1xi1>} : () -> tensor<1xi1>
  %2 = "stablehlo.add"(%0, %1) : (tensor<1xi1>, tensor<1xi1>) -> tensor<1xi1>
  return %2 : tensor<1xi1>
}
