// Found on litert/x86_64/xnnpack, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/xnnpack
// INPUT: dense<30000> : tensor<1x!quant.uniform<i16:f32, 0.0107421875>>
// EXPECT: dense<322> : tensor<!quant.uniform<i16:f32, 1.0>>
func.func @main(%0: tensor<1x!quant.uniform<i16:f32, 0.0107421875>>) -> tensor<!quant.uniform<i16:f32, 1.0>> {
  %1 = "tfl.pseudo_const"() {value = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %2 = "tfl.reduce_prod"(%0, %1) {keep_dims = false} : (tensor<1x!quant.uniform<i16:f32, 0.0107421875>>, tensor<1xi32>) -> tensor<!quant.uniform<i16:f32, 1.0>>
  return %2 : tensor<!quant.uniform<i16:f32, 1.0>>
}
