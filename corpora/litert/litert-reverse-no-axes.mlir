// Found on litert/x86_64/optimized, version 2.4.1 (converter 0.5.0): crash.
// TARGET: litert/x86_64/optimized
// INPUT: dense<68> : tensor<1x!quant.uniform<i8:f32, 0.011573483236134052:-128>>
// EXPECT: dense<68> : tensor<1x!quant.uniform<i8:f32, 0.011573483236134052:-128>>
func.func @main(%0: tensor<1x!quant.uniform<i8:f32, 0.011573483236134052:-128>>) -> tensor<1x!quant.uniform<i8:f32, 0.011573483236134052:-128>> {
  %1 = "tfl.pseudo_const"() {value = dense<> : tensor<0xi32>} : () -> tensor<0xi32>
  %2 = "tfl.reverse_v2"(%0, %1) : (tensor<1x!quant.uniform<i8:f32, 0.011573483236134052:-128>>, tensor<0xi32>) -> tensor<1x!quant.uniform<i8:f32, 0.011573483236134052:-128>>
  return %2 : tensor<1x!quant.uniform<i8:f32, 0.011573483236134052:-128>>
}
