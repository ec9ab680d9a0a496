// Found on xla/x86_64/host, version 0.10.2: crash.
// TARGET: xla/x86_64/host
// INPUT:
// EXPECT: dense<0> : tensor<1xi32>
func.func @main() -> tensor<1xi32> {
  %0 = "stablehlo.constant"() {value = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %1 = "stablehlo.constant"() {value = dense<1> : tensor<1xi32>} : () -> tensor<1xi32>
  %2 = "stablehlo.divide"(%1, %0) : (tensor<1xi32>, tensor<1xi32>) -> tensor<1xi32>
  return %2 : tensor<1xi32>
}
