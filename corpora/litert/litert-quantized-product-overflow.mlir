// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/reference
// INPUT: dense<30000> : tensor<3x!quant.uniform<i16:f32, 0.0107421875>>
// EXPECT: dense<32767> : tensor<!quant.uniform<i16:f32, 1.0>>
func.func @main(%0: tensor<3x!quant.uniform<i16:f32, 0.0107421875>>) -> tensor<!quant.uniform<i16:f32, 1.0>> {
  %1 = "tfl.pseudo_const"() {value = dense<0> : tensor<1xi32>} : () -> tensor<1xi32>
  %2 = "tfl.reduce_prod"(%0, %1) {keep_dims = false} : (tensor<3x!quant.uniform<i16:f32, 0.0107421875>>, tensor<1xi32>) -> tensor<!quant.uniform<i16:f32, 1.0>>
  return %2 : tensor<!quant.uniform<i16:f32, 1.0>>
}

// -----

// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): inaccurate.
// TARGET: litert/x86_64/reference
// INPUT: dense<23057> : tensor<2x2x1x2x2x!quant.uniform<i16:f32, 0.00026427998091094196>>
// EXPECT: dense<32767> : tensor<!quant.uniform<i16:f32, 97.88973236083984>>
func.func @main(%0: tensor<2x2x1x2x2x!quant.uniform<i16:f32, 0.00026427998091094196>>) -> tensor<!quant.uniform<i16:f32, 97.88973236083984>> {
  %1 = "tfl.pseudo_const"() {value = dense<[4, 0, 2, 1, 3]> : tensor<5xi32>} : () -> tensor<5xi32>
  %2 = "tfl.reduce_prod"(%0, %1) {keep_dims = false} : (tensor<2x2x1x2x2x!quant.uniform<i16:f32, 0.00026427998091094196>>, tensor<5xi32>) -> tensor<!quant.uniform<i16:f32, 97.88973236083984>>
  return %2 : tensor<!quant.uniform<i16:f32, 97.88973236083984>>
}
