// Found on tf/x86_64/kernels, version 2.21.0: inaccurate.
// TARGET: tf/x86_64/kernels
// INPUT: dense<0.17503970845189817> : tensor<2xf64>, dense<133.0> : tensor<2x2xf64>
// EXPECT: dense<2.173528360646118e-101> : tensor<2x2xf64>
func.func @main(%0: tensor<2xf64>, %1: tensor<2x2xf64>) -> tensor<2x2xf64> {
  %2 = "tf.Pow"(%0, %1) : (tensor<2xf64>, tensor<2x2xf64>) -> tensor<2x2xf64>
  return %2 : tensor<2x2xf64>
}
