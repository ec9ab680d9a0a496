// Found on xla/x86_64/host, version 0.10.2: mismatch.
// TARGET: xla/x86_64/host
// INPUT: dense<(0.0, 0.0)> : tensor<complex<f32>>
// EXPECT: dense<(-7.378697e19, 0x7FC00000)> : tensor<1x4xcomplex<f32>>
func.func @main(%0: tensor<complex<f32>>) -> tensor<1x4xcomplex<f32>> {
  %1 = "stablehlo.constant"() {value = dense<(-1.8446743e19, 0x7FC00000)> : tensor<1x4x4xcomplex<f32>>} : () -> tensor<1x4x4xcomplex<f32>>
  %2 = "stablehlo.reduce"(%1, %0) ({
  ^bb0(%3: tensor<complex<f32>>, %4: tensor<complex<f32>>):
    %5 = "stablehlo.add"(%3, %4) : (tensor<complex<f32>>, tensor<complex<f32>>) -> tensor<complex<f32>>
    "stablehlo.return"(%5) : (tensor<complex<f32>>) -> ()
  }) {dimensions = array<i64: 2>} : (tensor<1x4x4xcomplex<f32>>, tensor<complex<f32>>) -> tensor<1x4xcomplex<f32>>
  return %2 : tensor<1x4xcomplex<f32>>
}
