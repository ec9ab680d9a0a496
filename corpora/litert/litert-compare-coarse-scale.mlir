// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): crash.
// TARGET: litert/x86_64/reference
// INPUT: dense<78> : tensor<1x!quant.uniform<i8:f32, 1.0:-128>>, dense<127> : tensor<1x!quant.uniform<i8:f32, 1.0:-128>>
// EXPECT: dense<false> : tensor<1xi1>
func.func @main(%0: tensor<1x!quant.uniform<i8:f32, 1.0:-128>>, %1: tensor<1x!quant.uniform<i8:f32, 1.0:-128>>) -> tensor<1xi1> {
  %2 = "tfl.greater"(%0, %1) : (tensor<1x!quant.uniform<i8:f32, 1.0:-128>>, tensor<1x!quant.uniform<i8:f32, 1.0:-128>>) -> tensor<1xi1>
  return %2 : tensor<1xi1>
}
