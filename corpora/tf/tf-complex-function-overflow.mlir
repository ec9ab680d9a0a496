// Found on tf/x86_64/kernels, version 2.21.0: inaccurate.
// TARGET: tf/x86_64/kernels
// INPUT: dense<(-1.0, 3.4028235e38)> : tensor<1xcomplex<f32>>
// EXPECT: dense<(88.72284, 1.5707964)> : tensor<1xcomplex<f32>>
func.func @main(%0: tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>> {
  %1 = "tf.Log1p"(%0) : (tensor<1xcomplex<f32>>) -> tensor<1xcomplex<f32>>
  return %1 : tensor<1xcomplex<f32>>
}
