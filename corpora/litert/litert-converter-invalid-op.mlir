// Found on litert/x86_64/xnnpack, version 2.4.1 (converter 0.5.0): rejected.
// TARGET: litert/x86_64/xnnpack
// INPUT: dense<-2.0> : tensor<1x1x1x1xf32>, dense<0.8954622> : tensor<1xf32>
// EXPECT: dense<-1.1498308> : tensor<1x1x1x1xf32>
func.func @main(%0: tensor<1x1x1x1xf32>, %1: tensor<1xf32>) -> tensor<1x1x1x1xf32> {
  %2 = "tf.Atan2"(%0, %1) : (tensor<1x1x1x1xf32>, tensor<1xf32>) -> tensor<1x1x1x1xf32>
  return %2 : tensor<1x1x1x1xf32>
}
