// Logistic of a huge input is NaN on x86_64 and right on aarch64 (tensorflow/tensorflow issue 118391).
// It needs AVX-512: XNNPACK has other kernels without it, and they are right.
// TARGET: litert/x86_64/xnnpack
// INPUT: dense<[6.0e29, -6.0e29]> : tensor<2xf32>
// EXPECT: dense<[1.0, 0.0]> : tensor<2xf32>
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %r = "tfl.logistic"(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}
