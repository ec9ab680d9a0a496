// Quantized comparisons take any two numbers for equal if their scales are 1 or more.
// TARGET: litert/x86_64/optimized
// INPUT: dense<51> : tensor<1x!quant.uniform<i8:f32, 32.0:-128>>, dense<1> : tensor<1x!quant.uniform<i8:f32, 32.0:-128>>
// EXPECT: dense<true> : tensor<1xi1>
func.func @main(%0: tensor<1x!quant.uniform<i8:f32, 32.0:-128>>, %1: tensor<1x!quant.uniform<i8:f32, 32.0:-128>>) -> tensor<1xi1> {
  %2 = "tfl.less"(%1, %0) : (tensor<1x!quant.uniform<i8:f32, 32.0:-128>>, tensor<1x!quant.uniform<i8:f32, 32.0:-128>>) -> tensor<1xi1>
  return %2 : tensor<1xi1>
}
