// A window of 2 with a stride of 3 fits once into 3 elements, which is lowered to an op that does not verify.
// TARGET: iree/x86_64
// INPUT: dense<[[[0.25], [4.5], [7.0]]]> : tensor<1x3x1xf32>, dense<[[[-2.0]], [[3.0]]]> : tensor<2x1x1xf32>
// EXPECT: dense<13.0> : tensor<1x1x1xf32>
func.func @main(%0: tensor<1x3x1xf32>, %1: tensor<2x1x1xf32>) -> tensor<1x1x1xf32> {
  %2 = "stablehlo.convolution"(%0, %1) {dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>, window_strides = array<i64: 3>, feature_group_count = 1 : i64, batch_group_count = 1 : i64} : (tensor<1x3x1xf32>, tensor<2x1x1xf32>) -> tensor<1x1x1xf32>
  return %2 : tensor<1x1x1xf32>
}
