// Found on litert/x86_64/optimized, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/optimized
// INPUT: dense<1.0> : tensor<1x1xf32>, dense<1.0> : tensor<1xf32>
// EXPECT: dense<2.0> : tensor<1x1x1xf32>
func.func @main(%0: tensor<1x1xf32>, %1: tensor<1xf32>) -> tensor<1x1x1xf32> {
  %2 = "tf.AddV2"(%0, %1) : (tensor<1x1xf32>, tensor<1xf32>) -> tensor<1x1xf32>
  %3 = "tf.Const"() {value = dense<0.0> : tensor<1x1xf32>} : () -> tensor<1x1xf32>
  %4 = "tf.Maximum"(%2, %3) : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
  %5 = "tf.Const"() {value = dense<6.0> : tensor<1x1x1xf32>} : () -> tensor<1x1x1xf32>
  %6 = "tf.Minimum"(%4, %5) : (tensor<1x1xf32>, tensor<1x1x1xf32>) -> tensor<1x1x1xf32>
  return %6 : tensor<1x1x1xf32>
}
