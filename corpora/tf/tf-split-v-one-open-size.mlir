// Found on tf/x86_64/kernels, version 2.21.0: rejected.
// TARGET: tf/x86_64/kernels
// INPUT: dense<-3.75> : tensor<1x1x1x1xf64>
// EXPECT: dense<-3.75> : tensor<1x1x1x1xf64>
func.func @main(%0: tensor<1x1x1x1xf64>) -> tensor<1x1x1x1xf64> {
  %1 = "tf.Const"() {value = dense<-1> : tensor<1xi32>} : () -> tensor<1xi32>
  %2 = "tf.Const"() {value = dense<-3> : tensor<i32>} : () -> tensor<i32>
  %3 = "tf.SplitV"(%0, %1, %2) : (tensor<1x1x1x1xf64>, tensor<1xi32>, tensor<i32>) -> tensor<1x1x1x1xf64>
  return %3 : tensor<1x1x1x1xf64>
}
