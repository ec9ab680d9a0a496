// Found on litert/x86_64/optimized, version 2.4.1 (converter 0.5.0): rejected.
// TARGET: litert/x86_64/optimized
// INPUT: dense<[[2, 4]]> : tensor<1x2xi64>
// EXPECT: dense<-8885584007522577270> : tensor<1x3xi64>
func.func @main(%0: tensor<1x2xi64>) -> tensor<1x3xi64> {
  %1 = "stablehlo.constant"() {value = dense<-8885584007522577270> : tensor<i64>} : () -> tensor<i64>
  %2 = "stablehlo.pad"(%0, %1) {edge_padding_low = array<i64: 0, 0>, edge_padding_high = array<i64: 2, -1>, interior_padding = array<i64: 0, 0>} : (tensor<1x2xi64>, tensor<i64>) -> tensor<3x1xi64>
  %3 = "stablehlo.pad"(%2, %1) {edge_padding_low = array<i64: 1, 2>, edge_padding_high = array<i64: -3, 0>, interior_padding = array<i64: 0, 1>} : (tensor<3x1xi64>, tensor<i64>) -> tensor<1x3xi64>
  return %3 : tensor<1x3xi64>
}
