// Found on iree/x86_64/host, version 3.14.0: rejected.
// TARGET: iree/x86_64/host
// INPUT:
// EXPECT: dense<(0.0, 0.0)> : tensor<complex<f64>>
func.func @main() -> tensor<complex<f64>> {
  %0 = "stablehlo.constant"() {value = dense<(0.0, 0.0)> : tensor<complex<f64>>} : () -> tensor<complex<f64>>
  return %0 : tensor<complex<f64>>
}
