// Found on xla/x86_64/host, version 0.10.2: crash.
// TARGET: xla/x86_64/host
// INPUT:
// EXPECT: dense<-3.5> : tensor<f64>
func.func @main() -> tensor<f64> {
  %0 = "stablehlo.constant"() {value = dense<(-3.5, 3.0)> : tensor<complex<f32>>} : () -> tensor<complex<f32>>
  %1 = "stablehlo.convert"(%0) : (tensor<complex<f32>>) -> tensor<f64>
  return %1 : tensor<f64>
}
