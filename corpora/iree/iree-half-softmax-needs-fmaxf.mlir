// A softmax of f16 along a short axis calls fmaxf, which the linker does not have.
// TARGET: iree/x86_64/host
// INPUT: dense<[[[[0.1953125, -0.15625], [-0.15625, 0.125]], [[0.0703125, 0.0703125], [0.0703125, 0.0703125]]]]> : tensor<1x2x2x2xf16>
// EXPECT: dense<[[[[0.58691406, 0.41308594], [0.43017578, 0.5698242]], [[0.5, 0.5], [0.5, 0.5]]]]> : tensor<1x2x2x2xf16>
func.func @main(%0: tensor<1x2x2x2xf16>) -> tensor<1x2x2x2xf16> {
  %1 = "stablehlo.constant"() {value = dense<0xFC00> : tensor<f16>} : () -> tensor<f16>
  %2 = "stablehlo.reduce"(%0, %1) ({
  ^bb0(%3: tensor<f16>, %4: tensor<f16>):
    %5 = "stablehlo.maximum"(%3, %4) : (tensor<f16>, tensor<f16>) -> tensor<f16>
    "stablehlo.return"(%5) : (tensor<f16>) -> ()
  }) {dimensions = array<i64: 3>} : (tensor<1x2x2x2xf16>, tensor<f16>) -> tensor<1x2x2xf16>
  %6 = "stablehlo.broadcast_in_dim"(%2) {broadcast_dimensions = array<i64: 0, 1, 2>} : (tensor<1x2x2xf16>) -> tensor<1x2x2x2xf16>
  %7 = "stablehlo.subtract"(%0, %6) : (tensor<1x2x2x2xf16>, tensor<1x2x2x2xf16>) -> tensor<1x2x2x2xf16>
  %8 = "stablehlo.exponential"(%7) : (tensor<1x2x2x2xf16>) -> tensor<1x2x2x2xf16>
  %9 = "stablehlo.constant"() {value = dense<0.0> : tensor<f16>} : () -> tensor<f16>
  %10 = "stablehlo.reduce"(%8, %9) ({
  ^bb0(%11: tensor<f16>, %12: tensor<f16>):
    %13 = "stablehlo.add"(%11, %12) : (tensor<f16>, tensor<f16>) -> tensor<f16>
    "stablehlo.return"(%13) : (tensor<f16>) -> ()
  }) {dimensions = array<i64: 3>} : (tensor<1x2x2x2xf16>, tensor<f16>) -> tensor<1x2x2xf16>
  %14 = "stablehlo.broadcast_in_dim"(%10) {broadcast_dimensions = array<i64: 0, 1, 2>} : (tensor<1x2x2xf16>) -> tensor<1x2x2x2xf16>
  %15 = "stablehlo.divide"(%8, %14) : (tensor<1x2x2x2xf16>, tensor<1x2x2x2xf16>) -> tensor<1x2x2x2xf16>
  return %15 : tensor<1x2x2x2xf16>
}
