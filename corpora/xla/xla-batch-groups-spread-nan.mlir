// The NaN is in the filter of the last feature alone.
// TARGET: xla/x86_64/host
// INPUT: dense<1.0> : tensor<2x1x3xf32>, dense<[[[1.0, 1.0, 1.0, 0x7FC00000], [1.0, 1.0, 1.0, 1.0], [1.0, 1.0, 1.0, 1.0]]]> : tensor<1x3x4xf32>
// EXPECT: dense<[[[3.0, 3.0, 3.0, 0x7FC00000]]]> : tensor<1x1x4xf32>
func.func @main(%x: tensor<2x1x3xf32>, %filter: tensor<1x3x4xf32>) -> tensor<1x1x4xf32> {
  %r = stablehlo.convolution(%x, %filter) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [2]}
    {batch_group_count = 2 : i64, feature_group_count = 1 : i64} : (tensor<2x1x3xf32>, tensor<1x3x4xf32>) -> tensor<1x1x4xf32>
  return %r : tensor<1x1x4xf32>
}
