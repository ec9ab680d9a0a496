// Found on iree/x86_64/host, version 3.14.0: rejected.
// TARGET: iree/x86_64/host
// INPUT: dense<[0.5, 3.25]> : tensor<2xf64>
// EXPECT: dense<[(3.75, 0.0), (-2.75, -3.9801020972288977e-16)]> : tensor<2xcomplex<f64>>
func.func @main(%0: tensor<2xf64>) -> tensor<2xcomplex<f64>> {
  %1 = "stablehlo.fft"(%0) {fft_length = array<i64: 2>, fft_type = #stablehlo<fft_type RFFT>} : (tensor<2xf64>) -> tensor<2xcomplex<f64>>
  return %1 : tensor<2xcomplex<f64>>
}
