// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/reference
// INPUT: dense<0x7FC00000> : tensor<3x3x1xf32>, dense<[[1, 1], [1, 1], [1, 2]]> : tensor<3x2xi32>, dense<1.0> : tensor<3x1xf32>
// EXPECT: dense<[[[0x7FC00000], [0x7FC00000], [0x7FC00000]], [[0x7FC00000], [1.0], [1.0]], [[0x7FC00000], [0x7FC00000], [0x7FC00000]]]> : tensor<3x3x1xf32>
func.func @main(%0: tensor<3x3x1xf32>, %1: tensor<3x2xi32>, %2: tensor<3x1xf32>) -> tensor<3x3x1xf32> {
  %3 = "tf.TensorScatterUpdate"(%0, %1, %2) : (tensor<3x3x1xf32>, tensor<3x2xi32>, tensor<3x1xf32>) -> tensor<3x3x1xf32>
  return %3 : tensor<3x3x1xf32>
}
