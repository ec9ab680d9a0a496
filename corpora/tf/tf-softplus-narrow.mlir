// Found on tf/x86_64/kernels, version 2.21.0: inaccurate.
// TARGET: tf/x86_64/kernels
// INPUT: dense<3.0> : tensor<1xbf16>
// EXPECT: dense<3.046875> : tensor<1xbf16>
func.func @main(%0: tensor<1xbf16>) -> tensor<1xbf16> {
  %1 = "tf.Softplus"(%0) : (tensor<1xbf16>) -> tensor<1xbf16>
  return %1 : tensor<1xbf16>
}
