// Erfinv of f64 is a little over 20 ULP off for small operands.
// TARGET: tf/x86_64/kernels
// INPUT: dense<0.01957047036320151> : tensor<1xf64>
// EXPECT: dense<0.017345617217113193> : tensor<1xf64>
func.func @main(%0: tensor<1xf64>) -> tensor<1xf64> {
  %1 = "tf.Erfinv"(%0) : (tensor<1xf64>) -> tensor<1xf64>
  return %1 : tensor<1xf64>
}

// -----

// Found on tf/x86_64/grappler, version 2.22.1: inaccurate.
// TARGET: tf/x86_64/grappler
// INPUT: dense<0.0007443086804997945> : tensor<1xf64>
// EXPECT: dense<0.0006596264891765104> : tensor<1xf64>
func.func @main(%0: tensor<1xf64>) -> tensor<1xf64> {
  %1 = "tf.Erfinv"(%0) : (tensor<1xf64>) -> tensor<1xf64>
  return %1 : tensor<1xf64>
}
