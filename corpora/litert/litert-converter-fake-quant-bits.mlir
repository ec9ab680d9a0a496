// Found on litert/x86_64/optimized, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/optimized
// INPUT: dense<1.25> : tensor<1xf32>
// EXPECT: dense<2.0> : tensor<1xf32>
func.func @main(%0: tensor<1xf32>) -> tensor<1xf32> {
  %1 = "tf.Const"() {value = dense<-2.0> : tensor<f32>} : () -> tensor<f32>
  %2 = "tf.Const"() {value = dense<4.0> : tensor<f32>} : () -> tensor<f32>
  %3 = "tf.FakeQuantWithMinMaxVars"(%0, %1, %2) {num_bits = 2 : i64, narrow_range = false} : (tensor<1xf32>, tensor<f32>, tensor<f32>) -> tensor<1xf32>
  return %3 : tensor<1xf32>
}
