// Grappler turns a difference from a constant zero into Neg, which does not take unsigned integers.
// TARGET: tf/x86_64/grappler
// INPUT: dense<2> : tensor<1xui8>
// EXPECT: dense<254> : tensor<1xui8>
func.func @main(%0: tensor<1xui8>) -> tensor<1xui8> {
  %1 = "tf.Const"() {value = dense<0> : tensor<ui8>} : () -> tensor<ui8>
  %2 = "tf.Sub"(%1, %0) : (tensor<ui8>, tensor<1xui8>) -> tensor<1xui8>
  return %2 : tensor<1xui8>
}
