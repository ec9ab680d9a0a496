// The square of the operand is rounded before it is taken from 1.
// TARGET: tf/x86_64/xla
// INPUT: dense<0.99999999> : tensor<1xf64>
// EXPECT: dense<4.052237243268763> : tensor<1xf64>
func.func @main(%0: tensor<1xf64>) -> tensor<1xf64> {
  %1 = "tf.Erfinv"(%0) : (tensor<1xf64>) -> tensor<1xf64>
  return %1 : tensor<1xf64>
}
