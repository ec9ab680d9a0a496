// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/reference
// INPUT:
// EXPECT: dense<-0.0> : tensor<1xf32>
func.func @main() -> tensor<1xf32> {
  %0 = "stablehlo.constant"() {value = dense<-0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  return %0 : tensor<1xf32>
}
