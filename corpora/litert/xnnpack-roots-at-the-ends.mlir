// Found on litert/x86_64/xnnpack, version 2.4.1 (converter 0.5.0): inaccurate.
// TARGET: litert/x86_64/xnnpack
// INPUT: dense<3.4028235e38> : tensor<1xf32>
// EXPECT: dense<1.8446743e19> : tensor<1xf32>
func.func @main(%0: tensor<1xf32>) -> tensor<1xf32> {
  %1 = "tfl.sqrt"(%0) : (tensor<1xf32>) -> tensor<1xf32>
  return %1 : tensor<1xf32>
}
