// Found on tf/x86_64/kernels, version 2.22.1: mismatch.
// TARGET: tf/x86_64/kernels
// INPUT: dense<-3.3895314e38> : tensor<1x1x1x1x1xbf16>
// EXPECT: dense<-3.3895314e38> : tensor<1x1x1x1x1xbf16>
func.func @main(%0: tensor<1x1x1x1x1xbf16>) -> tensor<1x1x1x1x1xbf16> {
  %1 = "tf.AvgPool3D"(%0) {ksize = [1 : i64, 2 : i64, 2 : i64, 2 : i64, 1 : i64], strides = [1 : i64, 2 : i64, 1 : i64, 1 : i64, 1 : i64], padding = "SAME"} : (tensor<1x1x1x1x1xbf16>) -> tensor<1x1x1x1x1xbf16>
  return %1 : tensor<1x1x1x1x1xbf16>
}
