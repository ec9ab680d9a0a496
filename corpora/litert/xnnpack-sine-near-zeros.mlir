// Found on litert/x86_64/xnnpack, version 2.4.1 (converter 0.5.0): inaccurate.
// TARGET: litert/x86_64/xnnpack
// INPUT: dense<-1.5062025> : tensor<1xf32>
// EXPECT: dense<0.06454896> : tensor<1xf32>
func.func @main(%0: tensor<1xf32>) -> tensor<1xf32> {
  %1 = "tf.Cos"(%0) : (tensor<1xf32>) -> tensor<1xf32>
  return %1 : tensor<1xf32>
}
