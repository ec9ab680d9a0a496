// Grappler fuses a Relu of the mean of a batch into the normalisation, as if it took the first result.
// TARGET: tf/x86_64/grappler
// INPUT: dense<1.0> : tensor<1x1x1x1xf32>, dense<1.0> : tensor<1xf32>, dense<1.0> : tensor<1xf32>, dense<1.0> : tensor<1xf32>
// EXPECT: dense<1.0> : tensor<1xf32>
func.func @main(%0: tensor<1x1x1x1xf32>, %1: tensor<1xf32>, %2: tensor<1xf32>, %3: tensor<1xf32>) -> tensor<1xf32> {
  %4, %5, %6, %7, %8, %9 = "tf.FusedBatchNormV3"(%0, %2, %2, %1, %3) {data_format = "NHWC", is_training = true, epsilon = 0.0001 : f32} : (tensor<1x1x1x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> (tensor<1x1x1x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>)
  %10 = "tf.Relu"(%5) : (tensor<1xf32>) -> tensor<1xf32>
  return %10 : tensor<1xf32>
}
// -----
// TARGET: tf/x86_64/grappler
// INPUT: dense<[[[[3.4525146]]], [[[-2.7949436]]]]> : tensor<2x1x1x1xf32>, dense<2.0036411> : tensor<1xf32>, dense<-3.9832551> : tensor<1xf32>, dense<0.1939931> : tensor<1xf32>, dense<3.0> : tensor<1xf32>
// EXPECT: dense<0.1939931> : tensor<1x1x1x1xf32>
func.func @main(%0: tensor<2x1x1x1xf32>, %1: tensor<1xf32>, %2: tensor<1xf32>, %3: tensor<1xf32>, %4: tensor<1xf32>) -> tensor<1x1x1x1xf32> {
  %5, %6, %7, %8, %9 = "tf.FusedBatchNorm"(%0, %1, %2, %4, %3) {data_format = "NHWC", is_training = false, epsilon = 0.0001 : f32} : (tensor<2x1x1x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> (tensor<2x1x1x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>)
  %10 = "tf.Relu"(%7) : (tensor<1xf32>) -> tensor<1xf32>
  %11 = "tf.Const"() {value = dense<1> : tensor<4xi32>} : () -> tensor<4xi32>
  %12 = "tf.Reshape"(%10, %11) : (tensor<1xf32>, tensor<4xi32>) -> tensor<1x1x1x1xf32>
  return %12 : tensor<1x1x1x1xf32>
}
