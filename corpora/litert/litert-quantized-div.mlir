// Found on litert/x86_64/xnnpack, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/xnnpack
// INPUT: dense<1> : tensor<!quant.uniform<i8:f32, 0.02458055317401886:34>>, dense<36> : tensor<1x!quant.uniform<i8:f32, 0.02458055317401886:34>>
// EXPECT: dense<-111> : tensor<1x!quant.uniform<i8:f32, 0.6218879818916321:-111>>
func.func @main(%0: tensor<!quant.uniform<i8:f32, 0.02458055317401886:34>>, %1: tensor<1x!quant.uniform<i8:f32, 0.02458055317401886:34>>) -> tensor<1x!quant.uniform<i8:f32, 0.6218879818916321:-111>> {
  %2 = "tfl.div"(%1, %0) {fused_activation_function = "NONE"} : (tensor<1x!quant.uniform<i8:f32, 0.02458055317401886:34>>, tensor<!quant.uniform<i8:f32, 0.02458055317401886:34>>) -> tensor<1x!quant.uniform<i8:f32, 0.6218879818916321:-111>>
  return %2 : tensor<1x!quant.uniform<i8:f32, 0.6218879818916321:-111>>
}
