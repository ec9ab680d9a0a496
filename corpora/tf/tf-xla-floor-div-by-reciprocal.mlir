// XLA multiplies by the reciprocal of a broadcast divisor, so the floor of a whole quotient is one too small.
// TARGET: tf/x86_64/xla
// INPUT: dense<-3.75> : tensor<2x1x1xf32>, dense<22.5> : tensor<2x1xf32>
// EXPECT: dense<-6.0> : tensor<2x2x1xf32>
func.func @main(%0: tensor<2x1x1xf32>, %1: tensor<2x1xf32>) -> tensor<2x2x1xf32> {
  %2 = "tf.FloorDiv"(%1, %0) : (tensor<2x1xf32>, tensor<2x1x1xf32>) -> tensor<2x2x1xf32>
  return %2 : tensor<2x2x1xf32>
}
