// The terms -8 and 8 cancel, and leave their rounding in a result of 0.03.
// TARGET: tf/x86_64/kernels
// INPUT: dense<3.0> : tensor<1xf32>, dense<-3.5> : tensor<1xf32>
// EXPECT: dense<0.03077841> : tensor<1xf32>
func.func @main(%0: tensor<1xf32>, %1: tensor<1xf32>) -> tensor<1xf32> {
  %2 = "tf.Zeta"(%0, %1) : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  return %2 : tensor<1xf32>
}
