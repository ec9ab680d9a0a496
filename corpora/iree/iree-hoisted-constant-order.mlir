// Found on iree/x86_64/host, version 3.14.0: rejected.
// TARGET: iree/x86_64/host
// INPUT:
// EXPECT: dense<[3.0, 4.0]> : tensor<2xf32>
func.func @main() -> tensor<2xf32> {
  %0 = "stablehlo.constant"() {value = dense<[[4.0], [-4.0]]> : tensor<2x1xf8E5M2>} : () -> tensor<2x1xf8E5M2>
  %1 = "stablehlo.constant"() {value = dense<-1.0> : tensor<1xf8E5M2>} : () -> tensor<1xf8E5M2>
  %2 = "stablehlo.dot"(%0, %1) : (tensor<2x1xf8E5M2>, tensor<1xf8E5M2>) -> tensor<2xf32>
  %3 = "stablehlo.constant"() {value = dense<[3.0, -3.0]> : tensor<2xf32>} : () -> tensor<2xf32>
  %4 = "stablehlo.maximum"(%2, %3) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  return %4 : tensor<2xf32>
}
