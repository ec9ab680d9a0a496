// The 16-bit mul overflows 32 bits when it rescales a large product, and saturates to the wrong end.
// TARGET: litert/x86_64/optimized
// INPUT: dense<-29879> : tensor<1x!quant.uniform<i16:f32, 0.0013792897807434201>>, dense<27641> : tensor<1x!quant.uniform<i16:f32, 0.0014598321868106723>>
// EXPECT: dense<-32768> : tensor<1x!quant.uniform<i16:f32, 9.5367431640625e-7>>
func.func @main(%0: tensor<1x!quant.uniform<i16:f32, 0.0013792897807434201>>, %1: tensor<1x!quant.uniform<i16:f32, 0.0014598321868106723>>) -> tensor<1x!quant.uniform<i16:f32, 9.5367431640625e-7>> {
  %2 = "tfl.mul"(%1, %0) {fused_activation_function = "NONE"} : (tensor<1x!quant.uniform<i16:f32, 0.0014598321868106723>>, tensor<1x!quant.uniform<i16:f32, 0.0013792897807434201>>) -> tensor<1x!quant.uniform<i16:f32, 9.5367431640625e-7>>
  return %2 : tensor<1x!quant.uniform<i16:f32, 9.5367431640625e-7>>
}
