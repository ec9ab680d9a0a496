// XNNPACK's exponential of a number below -1e38 is NaN.
// TARGET: litert/x86_64/xnnpack
// INPUT: dense<1.0115714e38> : tensor<1xf32>
// EXPECT: dense<1.0> : tensor<1xf32>
func.func @main(%0: tensor<1xf32>) -> tensor<1xf32> {
  %1 = "tf.Const"() {value = dense<1.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %2 = "tf.Neg"(%0) : (tensor<1xf32>) -> tensor<1xf32>
  %3 = "tf.Exp"(%2) : (tensor<1xf32>) -> tensor<1xf32>
  %4 = "tf.AddV2"(%1, %3) : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  %5 = "tf.RealDiv"(%1, %4) : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  return %5 : tensor<1xf32>
}
