// Found on tf/x86_64/kernels, version 2.21.0: mismatch.
// TARGET: tf/x86_64/kernels
// INPUT: dense<0x7E00> : tensor<1x1x1x1xf16>
// EXPECT: dense<0x7E00> : tensor<1x1x1x1xf16>
func.func @main(%0: tensor<1x1x1x1xf16>) -> tensor<1x1x1x1xf16> {
  %1 = "tf.MaxPool"(%0) {ksize = [1 : i64, 1 : i64, 1 : i64, 1 : i64], strides = [1 : i64, 3 : i64, 1 : i64, 1 : i64], padding = "SAME"} : (tensor<1x1x1x1xf16>) -> tensor<1x1x1x1xf16>
  return %1 : tensor<1x1x1x1xf16>
}
