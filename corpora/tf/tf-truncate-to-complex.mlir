// Found on tf/x86_64/grappler, version 2.21.0: mismatch.
// TARGET: tf/x86_64/grappler
// INPUT: dense<1.0> : tensor<1xf64>
// EXPECT: dense<(1.0, 0.0)> : tensor<1xcomplex<f32>>
func.func @main(%0: tensor<1xf64>) -> tensor<1xcomplex<f32>> {
  %1 = "tf.Cast"(%0) {Truncate = true} : (tensor<1xf64>) -> tensor<1xcomplex<f32>>
  return %1 : tensor<1xcomplex<f32>>
}
