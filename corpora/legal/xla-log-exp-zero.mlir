// log(exp(x)) becomes x, which keeps the sign of a zero.
// TARGET: xla/x86_64
// INPUT: dense<-0.0> : tensor<f32>
func.func @main(%0: tensor<f32>) -> tensor<f32> {
  %1 = "stablehlo.exponential"(%0) : (tensor<f32>) -> tensor<f32>
  %2 = "stablehlo.log"(%1) : (tensor<f32>) -> tensor<f32>
  return %2 : tensor<f32>
}
