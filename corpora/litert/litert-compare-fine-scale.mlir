// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/reference
// INPUT: dense<1> : tensor<1x!quant.uniform<i16:f32, 0.00013213999045547098>>, dense<0> : tensor<1x!quant.uniform<i16:f32, 0.00013213999045547098>>
// EXPECT: dense<false> : tensor<1xi1>
func.func @main(%0: tensor<1x!quant.uniform<i16:f32, 0.00013213999045547098>>, %1: tensor<1x!quant.uniform<i16:f32, 0.00013213999045547098>>) -> tensor<1xi1> {
  %2 = "tfl.equal"(%1, %0) : (tensor<1x!quant.uniform<i16:f32, 0.00013213999045547098>>, tensor<1x!quant.uniform<i16:f32, 0.00013213999045547098>>) -> tensor<1xi1>
  return %2 : tensor<1xi1>
}
