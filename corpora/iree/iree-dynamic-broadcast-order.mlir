// Found on iree/x86_64/host, version 3.14.0: rejected.
// TARGET: iree/x86_64/host
// INPUT: dense<[[[-51, -26]], [[-105, 2]]]> : tensor<2x1x2xi32>
// EXPECT: dense<[[[-51], [-105]], [[-26], [2]]]> : tensor<2x2x1xi32>
func.func @main(%0: tensor<2x1x2xi32>) -> tensor<2x2x1xi32> {
  %1 = "stablehlo.constant"() {value = dense<[2, 2, 1]> : tensor<3xi64>} : () -> tensor<3xi64>
  %2 = "stablehlo.dynamic_broadcast_in_dim"(%0, %1) {broadcast_dimensions = array<i64: 1, 2, 0>} : (tensor<2x1x2xi32>, tensor<3xi64>) -> tensor<2x2x1xi32>
  return %2 : tensor<2x2x1xi32>
}
