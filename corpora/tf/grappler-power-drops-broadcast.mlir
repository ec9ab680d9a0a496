// Found on tf/x86_64/grappler, version 2.21.0: rejected.
// TARGET: tf/x86_64/grappler
// INPUT: dense<3.0> : tensor<1xf32>, dense<1.0> : tensor<1x1xf32>
// EXPECT: dense<9.0> : tensor<1x1xf32>
func.func @main(%0: tensor<1xf32>, %1: tensor<1x1xf32>) -> tensor<1x1xf32> {
  %2 = "tf.Const"() {value = dense<2.0> : tensor<1x1xf32>} : () -> tensor<1x1xf32>
  %3 = "tf.Pow"(%0, %2) : (tensor<1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
  %4 = "tf.MatMul"(%3, %1) : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
  return %4 : tensor<1x1xf32>
}
