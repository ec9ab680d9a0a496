// Found on litert/x86_64/optimized, version 2.4.1 (converter 0.5.0): mismatch.
// TARGET: litert/x86_64/optimized
// INPUT:
// EXPECT: dense<0x7F800000> : tensor<1xf32>
func.func @main() -> tensor<1xf32> {
  %0 = "tf.Const"() {value = dense<0x7F800000> : tensor<1xf32>} : () -> tensor<1xf32>
  return %0 : tensor<1xf32>
}
