// The converter makes an infinite constant the last finite float, unless `canonicalizing_inf_as_min_max_float` is off.
// TARGET: litert/x86_64/optimized
// INPUT: dense<[0.5]> : tensor<1xf32>
func.func @main(%x: tensor<1xf32>) -> tensor<1xf32> {
  %c = "tf.Const"() {value = dense<0x7F800000> : tensor<1xf32>} : () -> tensor<1xf32>
  %r = "tf.Mul"(%x, %c) : (tensor<1xf32>, tensor<1xf32>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}
