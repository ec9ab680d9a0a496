// TARGET: litert/x86_64/reference
// INPUT: dense<-10.0> : tensor<1xf32>
// EXPECT: dense<4.539787e-5> : tensor<1xf32>
func.func @main(%0: tensor<1xf32>) -> tensor<1xf32> {
  %1 = "tf.Const"() {value = dense<1.0> : tensor<f32>} : () -> tensor<f32>
  %n = "tf.Neg"(%0) : (tensor<1xf32>) -> tensor<1xf32>
  %2 = "tf.Exp"(%n) : (tensor<1xf32>) -> tensor<1xf32>
  %3 = "tf.AddV2"(%2, %1) : (tensor<1xf32>, tensor<f32>) -> tensor<1xf32>
  %4 = "tf.RealDiv"(%1, %3) : (tensor<f32>, tensor<1xf32>) -> tensor<1xf32>
  return %4 : tensor<1xf32>
}
