// Grappler swaps the input of a BiasAdd with a constant that is added later, though the constant is too narrow for the
// bias.
// TARGET: tf/x86_64/grappler
// INPUT: dense<[[16.758718, 0.28446838]]> : tensor<1x2xf32>, dense<[-0.047960702, -0.9957526]> : tensor<2xf32>
// EXPECT: dense<[[19.34616, 1.924119]]> : tensor<1x2xf32>
func.func @main(%0: tensor<1x2xf32>, %1: tensor<2xf32>) -> tensor<1x2xf32> {
  %2 = "tf.BiasAdd"(%0, %1) : (tensor<1x2xf32>, tensor<2xf32>) -> tensor<1x2xf32>
  %3 = "tf.Const"() {value = dense<2.6354032> : tensor<1x1xf32>} : () -> tensor<1x1xf32>
  %4 = "tf.AddV2"(%2, %3) : (tensor<1x2xf32>, tensor<1x1xf32>) -> tensor<1x2xf32>
  return %4 : tensor<1x2xf32>
}
