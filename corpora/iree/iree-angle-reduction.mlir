// Found on iree/x86_64/host, version 3.14.0: inaccurate.
// TARGET: iree/x86_64/host
// INPUT: dense<-1.5872256> : tensor<f32>
// EXPECT: dense<60.86165> : tensor<f32>
func.func @main(%0: tensor<f32>) -> tensor<f32> {
  %1 = "chlo.tan"(%0) : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}
