// Found on tf/x86_64/kernels, version 2.21.0: inaccurate.
// TARGET: tf/x86_64/kernels
// INPUT: dense<4503600000000000.0> : tensor<1xf32>, dense<3.0> : tensor<1xf32>
// EXPECT: dense<2.4651897e-32> : tensor<1xf32>
func.func @main(%0: tensor<1xf32>, %1: tensor<1xf32>) -> tensor<1xf32> {
  %2 = "tf.Zeta"(%1, %0) : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  return %2 : tensor<1xf32>
}
