// Found on litert/x86_64/xnnpack, version 2.4.1 (converter 0.5.0): inaccurate.
// TARGET: litert/x86_64/xnnpack
// INPUT: dense<512> : tensor<1x!quant.uniform<i16:f32, 0.000244140625>>
// EXPECT: dense<22073> : tensor<1x!quant.uniform<i16:f32, 0.0001281422737520188>>
func.func @main(%0: tensor<1x!quant.uniform<i16:f32, 0.000244140625>>) -> tensor<1x!quant.uniform<i16:f32, 0.0001281422737520188>> {
  %1 = "tfl.rsqrt"(%0) : (tensor<1x!quant.uniform<i16:f32, 0.000244140625>>) -> tensor<1x!quant.uniform<i16:f32, 0.0001281422737520188>>
  return %1 : tensor<1x!quant.uniform<i16:f32, 0.0001281422737520188>>
}
