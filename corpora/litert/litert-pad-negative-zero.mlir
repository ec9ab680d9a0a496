// Found on litert/x86_64/xnnpack, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/xnnpack
// INPUT: dense<-0.0> : tensor<f32>, dense<1.0> : tensor<1x1xf32>
// EXPECT: dense<[[-0.0, -0.0], [-0.0, 1.0], [-0.0, -0.0]]> : tensor<3x2xf32>
func.func @main(%0: tensor<f32>, %1: tensor<1x1xf32>) -> tensor<3x2xf32> {
  %2 = "tfl.pseudo_const"() {value = dense<[[1, 1], [1, 0]]> : tensor<2x2xi32>} : () -> tensor<2x2xi32>
  %3 = "tfl.padv2"(%1, %2, %0) : (tensor<1x1xf32>, tensor<2x2xi32>, tensor<f32>) -> tensor<3x2xf32>
  return %3 : tensor<3x2xf32>
}
