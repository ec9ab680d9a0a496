// Grappler swaps a constant bias with a vector that was added before it, though a BiasAdd in NCHW adds along another
// axis.
// TARGET: tf/x86_64/grappler
// INPUT: dense<[10.0, 20.0]> : tensor<2xf32>, dense<0.0> : tensor<1x2x2xf32>
// EXPECT: dense<[[[11.0, 21.0], [12.0, 22.0]]]> : tensor<1x2x2xf32>
func.func @main(%0: tensor<2xf32>, %1: tensor<1x2x2xf32>) -> tensor<1x2x2xf32> {
  %2 = "tf.AddV2"(%1, %0) : (tensor<1x2x2xf32>, tensor<2xf32>) -> tensor<1x2x2xf32>
  %3 = "tf.Const"() {value = dense<[1.0, 2.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %4 = "tf.BiasAdd"(%2, %3) {data_format = "NCHW"} : (tensor<1x2x2xf32>, tensor<2xf32>) -> tensor<1x2x2xf32>
  return %4 : tensor<1x2x2xf32>
}
// -----
// TARGET: tf/x86_64/grappler
// INPUT: dense<[-2.3184218, -3.544955, -1.9157856]> : tensor<3xf32>, dense<[[[8.90601, -8.788543, -2.4478168], [2.501646, -8.883059, 8.545275]]]> : tensor<1x2x3xf32>
// EXPECT: dense<[[[8.233973, -10.687114, -2.717218], [1.9064764, -10.7047615, 8.352741]]]> : tensor<1x2x3xf32>
func.func @main(%0: tensor<3xf32>, %1: tensor<1x2x3xf32>) -> tensor<1x2x3xf32> {
  %2 = "tf.AddV2"(%1, %0) : (tensor<1x2x3xf32>, tensor<3xf32>) -> tensor<1x2x3xf32>
  %3 = "tf.Const"() {value = dense<[1.6463846, 1.7232522]> : tensor<2xf32>} : () -> tensor<2xf32>
  %4 = "tf.BiasAdd"(%2, %3) {data_format = "NCHW"} : (tensor<1x2x3xf32>, tensor<2xf32>) -> tensor<1x2x3xf32>
  return %4 : tensor<1x2x3xf32>
}
