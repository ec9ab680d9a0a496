// Found on iree/x86_64/host, version 3.14.0: crash.
// TARGET: iree/x86_64/host
// INPUT: dense<(-3.0715823, -2.185942)> : tensor<1xcomplex<f32>>
// EXPECT: dense<[(-3.0715823, -2.185942), (0.0, 0.0), (0.0, 0.0), (0.0, 0.0)]> : tensor<4xcomplex<f32>>
func.func @main(%0: tensor<1xcomplex<f32>>) -> tensor<4xcomplex<f32>> {
  %1 = "stablehlo.constant"() {value = dense<(0.0, 0.0)> : tensor<complex<f32>>} : () -> tensor<complex<f32>>
  %2 = "stablehlo.pad"(%0, %1) {edge_padding_low = array<i64: 0>, edge_padding_high = array<i64: 3>, interior_padding = array<i64: 0>} : (tensor<1xcomplex<f32>>, tensor<complex<f32>>) -> tensor<4xcomplex<f32>>
  return %2 : tensor<4xcomplex<f32>>
}
