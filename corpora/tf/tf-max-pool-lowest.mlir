// Found on tf/x86_64/kernels, version 2.21.0: mismatch.
// TARGET: tf/x86_64/kernels
// INPUT: dense<0xFFF0000000000000> : tensor<1x1x1x1xf64>
// EXPECT: dense<0xFFF0000000000000> : tensor<1x1x1x1xf64>
func.func @main(%0: tensor<1x1x1x1xf64>) -> tensor<1x1x1x1xf64> {
  %1 = "tf.MaxPool"(%0) {ksize = [1 : i64, 1 : i64, 1 : i64, 1 : i64], strides = [1 : i64, 3 : i64, 1 : i64, 1 : i64], padding = "SAME"} : (tensor<1x1x1x1xf64>) -> tensor<1x1x1x1xf64>
  return %1 : tensor<1x1x1x1xf64>
}
