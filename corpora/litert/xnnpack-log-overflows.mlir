// XNNPACK's logarithm of the greatest floats is infinite.
// TARGET: litert/x86_64/xnnpack
// INPUT: dense<3.4028235e38> : tensor<1xf32>
// EXPECT: dense<88.72284> : tensor<1xf32>
func.func @main(%0: tensor<1xf32>) -> tensor<1xf32> {
  %1 = "tf.Log"(%0) : (tensor<1xf32>) -> tensor<1xf32>
  return %1 : tensor<1xf32>
}
