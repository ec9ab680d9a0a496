// XNNPACK takes over a quantized layer that scales its sums up by 256 or more, and then fails on it.
// TARGET: litert/x86_64/xnnpack
// INPUT: dense<-128> : tensor<1x1x1x!quant.uniform<i8:f32, 185.57728576660156:-128>>
// EXPECT: dense<127> : tensor<1x1x1x!quant.uniform<i8:f32, 0.001152213430032134:127>>
func.func @main(%0: tensor<1x1x1x!quant.uniform<i8:f32, 185.57728576660156:-128>>) -> tensor<1x1x1x!quant.uniform<i8:f32, 0.001152213430032134:127>> {
  %1 = "tfl.pseudo_qconst"() {value = dense<-50> : tensor<1x1xi8>, qtype = tensor<1x1x!quant.uniform<i8<-127:127>:f32:0, {0.015748031437397003}>>} : () -> tensor<1x1x!quant.uniform<i8<-127:127>:f32:0, {0.015748031437397003}>>
  %2 = "tfl.no_value"() {value} : () -> none
  %3 = "tfl.fully_connected"(%0, %1, %2) {fused_activation_function = "RELU6", keep_num_dims = true, weights_format = "DEFAULT"} : (tensor<1x1x1x!quant.uniform<i8:f32, 185.57728576660156:-128>>, tensor<1x1x!quant.uniform<i8<-127:127>:f32:0, {0.015748031437397003}>>, none) -> tensor<1x1x1x!quant.uniform<i8:f32, 0.001152213430032134:127>>
  return %3 : tensor<1x1x1x!quant.uniform<i8:f32, 0.001152213430032134:127>>
}
