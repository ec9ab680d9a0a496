// Found on tf/x86_64/grappler, version 2.21.0: mismatch.
// TARGET: tf/x86_64/grappler
// INPUT: dense<1> : tensor<1x1xi64>
// EXPECT: dense<[[[[1, 0, 0, 0], [0, 0, 0, 0]]]]> : tensor<1x1x2x4xi8>
func.func @main(%0: tensor<1x1xi64>) -> tensor<1x1x2x4xi8> {
  %1 = "tf.Bitcast"(%0) : (tensor<1x1xi64>) -> tensor<1x1x2xf32>
  %2 = "tf.Bitcast"(%1) : (tensor<1x1x2xf32>) -> tensor<1x1x2x4xi8>
  return %2 : tensor<1x1x2x4xi8>
}
