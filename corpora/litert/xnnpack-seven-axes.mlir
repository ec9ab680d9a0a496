// XNNPACK takes over an op with more than six axes, and then fails on it.
// TARGET: litert/x86_64/xnnpack
// INPUT: dense<-30> : tensor<1x1x1x1x1x1x1x!quant.uniform<i8:f32, 0.03125:-105>>
// EXPECT: dense<-30> : tensor<1x1x1x1x3x1x1x!quant.uniform<i8:f32, 0.03125:-105>>
func.func @main(%0: tensor<1x1x1x1x1x1x1x!quant.uniform<i8:f32, 0.03125:-105>>) -> tensor<1x1x1x1x3x1x1x!quant.uniform<i8:f32, 0.03125:-105>> {
  %1 = "tfl.concatenation"(%0, %0, %0) {axis = 4 : i32, fused_activation_function = "NONE"} : (tensor<1x1x1x1x1x1x1x!quant.uniform<i8:f32, 0.03125:-105>>, tensor<1x1x1x1x1x1x1x!quant.uniform<i8:f32, 0.03125:-105>>, tensor<1x1x1x1x1x1x1x!quant.uniform<i8:f32, 0.03125:-105>>) -> tensor<1x1x1x1x3x1x1x!quant.uniform<i8:f32, 0.03125:-105>>
  return %1 : tensor<1x1x1x1x3x1x1x!quant.uniform<i8:f32, 0.03125:-105>>
}
