// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/reference
// INPUT: dense<3.4028235e38> : tensor<1xf32>
// EXPECT: dense<127> : tensor<1x!quant.uniform<i8:f32, 0.03719425946474075:127>>
func.func @main(%0: tensor<1xf32>) -> tensor<1x!quant.uniform<i8:f32, 0.03719425946474075:127>> {
  %1 = "tfl.quantize"(%0) {qtype = tensor<1x!quant.uniform<i8:f32, 0.03719425946474075:127>>} : (tensor<1xf32>) -> tensor<1x!quant.uniform<i8:f32, 0.03719425946474075:127>>
  return %1 : tensor<1x!quant.uniform<i8:f32, 0.03719425946474075:127>>
}
