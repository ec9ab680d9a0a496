// Found on tf/x86_64/kernels, version 2.21.0: mismatch.
// TARGET: tf/x86_64/kernels
// INPUT: dense<-0.24999999999999997> : tensor<1xf64>
// EXPECT: dense<-0.24902344> : tensor<1xbf16>
func.func @main(%0: tensor<1xf64>) -> tensor<1xbf16> {
  %1 = "tf.Cast"(%0) {Truncate = true} : (tensor<1xf64>) -> tensor<1xbf16>
  return %1 : tensor<1xbf16>
}
