// Found on tf/x86_64/kernels, version 2.21.0: inaccurate.
// TARGET: tf/x86_64/kernels
// INPUT: dense<1.5801669e-15> : tensor<1xf32>
// EXPECT: dense<1.4003864e-15> : tensor<1xf32>
func.func @main(%0: tensor<1xf32>) -> tensor<1xf32> {
  %1 = "tf.Erfinv"(%0) : (tensor<1xf32>) -> tensor<1xf32>
  return %1 : tensor<1xf32>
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
