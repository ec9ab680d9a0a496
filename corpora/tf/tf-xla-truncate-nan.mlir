// Found on tf/x86_64/xla, version 2.21.0: mismatch.
// TARGET: tf/x86_64/xla
// INPUT: dense<0x7F800001> : tensor<1xf32>
// EXPECT: dense<0x7E00> : tensor<1xf16>
func.func @main(%0: tensor<1xf32>) -> tensor<1xf16> {
  %1 = "tf.Cast"(%0) {Truncate = true} : (tensor<1xf32>) -> tensor<1xf16>
  return %1 : tensor<1xf16>
}
