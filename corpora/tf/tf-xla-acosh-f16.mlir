// Found on tf/x86_64/xla, version 2.21.0: inaccurate.
// TARGET: tf/x86_64/xla
// INPUT: dense<1.0986328> : tensor<1xf16>
// EXPECT: dense<0.44067383> : tensor<1xf16>
func.func @main(%0: tensor<1xf16>) -> tensor<1xf16> {
  %1 = "tf.Acosh"(%0) : (tensor<1xf16>) -> tensor<1xf16>
  return %1 : tensor<1xf16>
}
