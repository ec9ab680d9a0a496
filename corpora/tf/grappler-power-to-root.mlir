// Found on tf/x86_64/grappler, version 2.21.0: mismatch.
// TARGET: tf/x86_64/grappler
// INPUT: dense<0xFC00> : tensor<1xf16>
// EXPECT: dense<0x7C00> : tensor<1xf16>
func.func @main(%0: tensor<1xf16>) -> tensor<1xf16> {
  %1 = "tf.Const"() {value = dense<0.5> : tensor<1xf16>} : () -> tensor<1xf16>
  %2 = "tf.Pow"(%0, %1) : (tensor<1xf16>, tensor<1xf16>) -> tensor<1xf16>
  return %2 : tensor<1xf16>
}
