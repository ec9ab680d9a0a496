// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): crash.
// TARGET: litert/x86_64/reference
// INPUT: dense<-9223372036854775808> : tensor<1xi64>, dense<-1> : tensor<1xi64>
// EXPECT: dense<0> : tensor<1xi64>
func.func @main(%0: tensor<1xi64>, %1: tensor<1xi64>) -> tensor<1xi64> {
  %2 = "tf.FloorMod"(%0, %1) : (tensor<1xi64>, tensor<1xi64>) -> tensor<1xi64>
  return %2 : tensor<1xi64>
}
