// Found on tf/x86_64/xla, version 2.21.0: inaccurate.
// TARGET: tf/x86_64/xla
// INPUT: dense<(-0.0010917873822613305, -245.0420773490169)> : tensor<1xcomplex<f64>>
// EXPECT: dense<(-0.0010934995339102424, 0.0021472836739692574)> : tensor<1xcomplex<f64>>
func.func @main(%0: tensor<1xcomplex<f64>>) -> tensor<1xcomplex<f64>> {
  %1 = "tf.Expm1"(%0) : (tensor<1xcomplex<f64>>) -> tensor<1xcomplex<f64>>
  return %1 : tensor<1xcomplex<f64>>
}
