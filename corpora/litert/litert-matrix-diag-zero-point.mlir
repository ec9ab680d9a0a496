// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/reference
// INPUT: dense<1> : tensor<2x!quant.uniform<i8:f32, 0.2949666380882263:-115>>
// EXPECT: dense<[[1, -115], [-115, 1]]> : tensor<2x2x!quant.uniform<i8:f32, 0.2949666380882263:-115>>
func.func @main(%0: tensor<2x!quant.uniform<i8:f32, 0.2949666380882263:-115>>) -> tensor<2x2x!quant.uniform<i8:f32, 0.2949666380882263:-115>> {
  %1 = "tfl.matrix_diag"(%0) : (tensor<2x!quant.uniform<i8:f32, 0.2949666380882263:-115>>) -> tensor<2x2x!quant.uniform<i8:f32, 0.2949666380882263:-115>>
  return %1 : tensor<2x2x!quant.uniform<i8:f32, 0.2949666380882263:-115>>
}
