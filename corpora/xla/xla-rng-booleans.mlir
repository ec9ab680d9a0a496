// Found on xla/x86_64/host, version 0.10.2: crash.
// TARGET: xla/x86_64/host
// INPUT:
// EXPECT: dense<false> : tensor<3x4xi1>
func.func @main() -> tensor<3x4xi1> {
  %0 = "stablehlo.constant"() {value = dense<false> : tensor<i1>} : () -> tensor<i1>
  %1 = "stablehlo.constant"() {value = dense<true> : tensor<i1>} : () -> tensor<i1>
  %2 = "stablehlo.constant"() {value = dense<[3, 4]> : tensor<2xi64>} : () -> tensor<2xi64>
  %3 = "stablehlo.rng"(%0, %1, %2) {rng_distribution = #stablehlo<rng_distribution UNIFORM>} : (tensor<i1>, tensor<i1>, tensor<2xi64>) -> tensor<3x4xi1>
  return %3 : tensor<3x4xi1>
}
