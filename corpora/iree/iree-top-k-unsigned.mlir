// 200 is ordered as -56.
// TARGET: iree/x86_64
// INPUT: dense<[1, 200, 3]> : tensor<3xui8>
// EXPECT: dense<[200, 3]> : tensor<2xui8>, dense<[1, 2]> : tensor<2xi32>
func.func @main(%0: tensor<3xui8>) -> (tensor<2xui8>, tensor<2xi32>) {
  %1, %2 = "chlo.top_k"(%0) {k = 2 : i64} : (tensor<3xui8>) -> (tensor<2xui8>, tensor<2xi32>)
  return %1, %2 : tensor<2xui8>, tensor<2xi32>
}
