// Found on litert/x86_64/xnnpack, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/xnnpack
// INPUT: dense<1> : tensor<2x2x2x!quant.uniform<u8:f32, 0.00390625:255>>, dense<75> : tensor<2x2x2x!quant.uniform<u8:f32, 4.242424488067627>>
// EXPECT: dense<195> : tensor<2x2x2x!quant.uniform<u8:f32, 0.00513442512601614>>
func.func @main(%0: tensor<2x2x2x!quant.uniform<u8:f32, 0.00390625:255>>, %1: tensor<2x2x2x!quant.uniform<u8:f32, 4.242424488067627>>) -> tensor<2x2x2x!quant.uniform<u8:f32, 0.00513442512601614>> {
  %2 = "tfl.add"(%1, %0) {fused_activation_function = "RELU_N1_TO_1"} : (tensor<2x2x2x!quant.uniform<u8:f32, 4.242424488067627>>, tensor<2x2x2x!quant.uniform<u8:f32, 0.00390625:255>>) -> tensor<2x2x2x!quant.uniform<u8:f32, 0.00513442512601614>>
  return %2 : tensor<2x2x2x!quant.uniform<u8:f32, 0.00513442512601614>>
}
