// Found on tf/x86_64/grappler, version 2.21.0: rejected.
// TARGET: tf/x86_64/grappler
// INPUT: dense<[[-0.5], [0.75]]> : tensor<2x1xf32>, dense<[[0.45908377, 0.4590167]]> : tensor<1x2xf32>
// EXPECT: dense<[[0.75, -0.5]]> : tensor<1x2xf32>
func.func @main(%0: tensor<2x1xf32>, %1: tensor<1x2xf32>) -> tensor<1x2xf32> {
  %2 = "tf.Relu6"(%1) : (tensor<1x2xf32>) -> tensor<1x2xf32>
  %3 = "tf.Const"() {value = dense<-2> : tensor<1xi32>} : () -> tensor<1xi32>
  %4 = "tf.Min"(%2, %3) {keep_dims = false} : (tensor<1x2xf32>, tensor<1xi32>) -> tensor<2xf32>
  %5 = "tf.Const"() {value = dense<[1, 2]> : tensor<2xi32>} : () -> tensor<2xi32>
  %6 = "tf.Reshape"(%4, %5) : (tensor<2xf32>, tensor<2xi32>) -> tensor<1x2xf32>
  %7 = "tf.Const"() {value = dense<[0, 1]> : tensor<2xi32>} : () -> tensor<2xi32>
  %8 = "tf.MatrixSetDiagV3"(%6, %0, %7) {align = "RIGHT_RIGHT"} : (tensor<1x2xf32>, tensor<2x1xf32>, tensor<2xi32>) -> tensor<1x2xf32>
  return %8 : tensor<1x2xf32>
}
