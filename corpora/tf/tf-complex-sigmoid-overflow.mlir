// Found on tf/x86_64/kernels, version 2.21.0: inaccurate.
// TARGET: tf/x86_64/kernels
// INPUT: dense<(89.59438, 246.45422)> : tensor<1xcomplex<f32>>
// EXPECT: dense<(1.0, 1.21343e-39)> : tensor<1xcomplex<f32>>
func.func @main(%0: tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>> {
  %1 = "tf.Sigmoid"(%0) : (tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>>
  return %1 : tensor<1xcomplex<f32>>
}
