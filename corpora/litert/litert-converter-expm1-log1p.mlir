// Found on litert/x86_64/optimized, version 2.4.1 (converter 0.5.0): inaccurate.
// TARGET: litert/x86_64/optimized
// INPUT: dense<0.00434578> : tensor<1xf32>
// EXPECT: dense<0.0043552364> : tensor<1xf32>
func.func @main(%0: tensor<1xf32>) -> tensor<1xf32> {
  %1 = "tf.Expm1"(%0) : (tensor<1xf32>) -> tensor<1xf32>
  return %1 : tensor<1xf32>
}
