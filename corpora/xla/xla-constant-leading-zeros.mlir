// Found on xla/x86_64/host, version 0.10.2: mismatch.
// TARGET: xla/x86_64/host
// INPUT:
// EXPECT: dense<0> : tensor<1xi8>
func.func @main() -> tensor<1xi8> {
  %0 = "stablehlo.constant"() {value = dense<-1> : tensor<1xi8>} : () -> tensor<1xi8>
  %1 = "stablehlo.count_leading_zeros"(%0) : (tensor<1xi8>) -> tensor<1xi8>
  return %1 : tensor<1xi8>
}
