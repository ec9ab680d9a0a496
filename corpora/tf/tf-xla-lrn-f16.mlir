// Found on tf/x86_64/xla, version 2.21.0: rejected.
// TARGET: tf/x86_64/xla
// INPUT: dense<-0.10461426> : tensor<1x1x1x1xf16>
// EXPECT: dense<-0.052001953> : tensor<1x1x1x1xf16>
func.func @main(%0: tensor<1x1x1x1xf16>) -> tensor<1x1x1x1xf16> {
  %1 = "tf.LRN"(%0) {depth_radius = 2 : i64, bias = 2.0 : f32, alpha = 1.0 : f32, beta = 1.0 : f32} : (tensor<1x1x1x1xf16>) -> tensor<1x1x1x1xf16>
  return %1 : tensor<1x1x1x1xf16>
}
