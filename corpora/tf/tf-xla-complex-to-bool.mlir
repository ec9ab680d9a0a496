// Found on tf/x86_64/xla, version 2.21.0: mismatch.
// TARGET: tf/x86_64/xla
// INPUT: dense<(0.0, 3.0)> : tensor<1xcomplex<f64>>
// EXPECT: dense<false> : tensor<1xi1>
func.func @main(%0: tensor<1xcomplex<f64>>) -> tensor<1xi1> {
  %1 = "tf.Cast"(%0) : (tensor<1xcomplex<f64>>) -> tensor<1xi1>
  return %1 : tensor<1xi1>
}
