// Of equal elements, top_k puts the one with the higher index first.
// TARGET: iree/x86_64
// INPUT: dense<1> : tensor<3xui16>
// EXPECT: dense<1> : tensor<3xui16>, dense<[0, 1, 2]> : tensor<3xi32>
func.func @main(%0: tensor<3xui16>) -> (tensor<3xui16>, tensor<3xi32>) {
  %1, %2 = "chlo.top_k"(%0) {k = 3 : i64} : (tensor<3xui16>) -> (tensor<3xui16>, tensor<3xi32>)
  return %1, %2 : tensor<3xui16>, tensor<3xi32>
}
