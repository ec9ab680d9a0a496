// XLA folds a convolution of constant integers with saturation (openxla/xla commit eb323e7fb5), and gives 255 for 59 * 87.
// TARGET: xla/x86_64/host
func.func @main() -> tensor<1x4x1xui8> {
  %x = stablehlo.constant dense<[[[2], [59]]]> : tensor<1x2x1xui8>
  %w = stablehlo.constant dense<87> : tensor<1x1x1xui8>
  %r = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {pad = [[1, 1]]}
    {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<1x2x1xui8>, tensor<1x1x1xui8>) -> tensor<1x4x1xui8>
  return %r : tensor<1x4x1xui8>
}
