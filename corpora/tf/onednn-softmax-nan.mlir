// Found on tf/x86_64/kernels, version 2.21.0: inaccurate.
// TARGET: tf/x86_64/kernels
// INPUT: dense<[[1.0, 0x7FC00000]]> : tensor<1x2xf32>
// EXPECT: dense<0x7FC00000> : tensor<1x2xf32>
func.func @main(%0: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %1 = "tf.Softmax"(%0) : (tensor<1x2xf32>) -> tensor<1x2xf32>
  return %1 : tensor<1x2xf32>
}
