// Found on tf/x86_64/grappler, version 2.22.1: rejected.
// TARGET: tf/x86_64/grappler
// INPUT: dense<[0, 1]> : tensor<2xi32>, dense<-1> : tensor<1x2x1xi32>
// EXPECT: dense<[[[3], [4]]]> : tensor<1x2x1xi32>
func.func @main(%0: tensor<2xi32>, %1: tensor<1x2x1xi32>) -> tensor<1x2x1xi32> {
  %2 = "tf.BiasAdd"(%1, %0) {data_format = "NCHW"} : (tensor<1x2x1xi32>, tensor<2xi32>) -> tensor<1x2x1xi32>
  %3 = "tf.Const"() {value = dense<4> : tensor<1xi32>} : () -> tensor<1xi32>
  %4 = "tf.BiasAdd"(%2, %3) : (tensor<1x2x1xi32>, tensor<1xi32>) -> tensor<1x2x1xi32>
  return %4 : tensor<1x2x1xi32>
}
