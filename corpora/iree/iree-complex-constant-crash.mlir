// Found on iree/x86_64/host, version 3.14.0: crash.
// TARGET: iree/x86_64/host
// INPUT:
// EXPECT: dense<[[[(2.4439878716827343, 3.9548759323560962)]], [[(-3.779753849161105, 0.5211132285574082)]]]> : tensor<2x1x1xcomplex<f64>>
func.func @main() -> tensor<2x1x1xcomplex<f64>> {
  %0 = "stablehlo.constant"() {value = dense<[[[(2.4439878716827343, 3.9548759323560962)]], [[(-3.779753849161105, 0.5211132285574082)]]]> : tensor<2x1x1xcomplex<f64>>} : () -> tensor<2x1x1xcomplex<f64>>
  return %0 : tensor<2x1x1xcomplex<f64>>
}
