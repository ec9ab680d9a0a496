// Found on tf/x86_64/xla, version 2.21.0: mismatch.
// TARGET: tf/x86_64/xla
// INPUT: dense<(100.0, 0x7FC00000)> : tensor<1xcomplex<f32>>
// EXPECT: dense<0x7FC00000> : tensor<1xf32>
func.func @main(%0: tensor<1xcomplex<f32>>) -> tensor<1xf32> {
  %1 = "tf.ComplexAbs"(%0) : (tensor<1xcomplex<f32>>) -> tensor<1xf32>
  return %1 : tensor<1xf32>
}
