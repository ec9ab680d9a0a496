// Found on tf/x86_64/kernels, version 2.21.0: inaccurate.
// TARGET: tf/x86_64/kernels
// INPUT: dense<9.437034939439798e307> : tensor<1xf64>
// EXPECT: dense<1.0> : tensor<1xf64>
func.func @main(%0: tensor<1xf64>) -> tensor<1xf64> {
  %1 = "tf.Erf"(%0) : (tensor<1xf64>) -> tensor<1xf64>
  return %1 : tensor<1xf64>
}
