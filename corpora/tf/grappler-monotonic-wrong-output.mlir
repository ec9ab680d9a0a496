// Found on tf/x86_64/grappler, version 2.21.0: inaccurate.
// TARGET: tf/x86_64/grappler
// INPUT: dense<[[2.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0], [1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0, 1.0]]> : tensor<2x8xf64>
// EXPECT: dense<0.7310585786300049> : tensor<1x1xf64>
func.func @main(%0: tensor<2x8xf64>) -> tensor<1x1xf64> {
  %1 = "tf.Const"() {value = dense<-1> : tensor<i32>} : () -> tensor<i32>
  %2, %3, %4, %5, %6, %7, %8, %9 = "tf.Split"(%1, %0) : (tensor<i32>, tensor<2x8xf64>) -> (tensor<2x1xf64>, tensor<2x1xf64>, tensor<2x1xf64>, tensor<2x1xf64>, tensor<2x1xf64>, tensor<2x1xf64>, tensor<2x1xf64>, tensor<2x1xf64>)
  %10 = "tf.Sigmoid"(%5) : (tensor<2x1xf64>) -> tensor<2x1xf64>
  %11 = "tf.Const"() {value = dense<-2> : tensor<1xi64>} : () -> tensor<1xi64>
  %12 = "tf.Max"(%10, %11) {keep_dims = true} : (tensor<2x1xf64>, tensor<1xi64>) -> tensor<1x1xf64>
  return %12 : tensor<1x1xf64>
}
