// Grappler compresses a large constant of -0.0 to one without values, which reads as 0.0.
// TARGET: tf/x86_64/grappler
// INPUT:
// EXPECT: dense<-0.0> : tensor<9x8xf32>
func.func @main() -> tensor<9x8xf32> {
  %0 = "tf.Const"() {value = dense<-0.0> : tensor<9x8xf32>} : () -> tensor<9x8xf32>
  return %0 : tensor<9x8xf32>
}
