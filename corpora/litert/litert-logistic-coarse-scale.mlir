// Found on litert/x86_64/optimized, version 2.4.1 (converter 0.5.0): inaccurate.
// TARGET: litert/x86_64/optimized
// INPUT: dense<1> : tensor<1x!quant.uniform<i16:f32, 6306474426892288.0>>
// EXPECT: dense<32767> : tensor<1x!quant.uniform<i16:f32, 3.0517578125e-5>>
func.func @main(%0: tensor<1x!quant.uniform<i16:f32, 6306474426892288.0>>) -> tensor<1x!quant.uniform<i16:f32, 3.0517578125e-5>> {
  %1 = "tfl.logistic"(%0) : (tensor<1x!quant.uniform<i16:f32, 6306474426892288.0>>) -> tensor<1x!quant.uniform<i16:f32, 3.0517578125e-5>>
  return %1 : tensor<1x!quant.uniform<i16:f32, 3.0517578125e-5>>
}
