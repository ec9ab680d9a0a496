// TARGET: xla/x86_64/host
// INPUT: dense<0> : tensor<300xi32>, dense<1> : tensor<2xi32>, dense<100> : tensor<i8>
func.func @main(%x: tensor<300xi32>, %update: tensor<2xi32>, %start: tensor<i8>) -> tensor<300xi32> {
  %r = stablehlo.dynamic_update_slice %x, %update, %start : (tensor<300xi32>, tensor<2xi32>, tensor<i8>) -> tensor<300xi32>
  return %r : tensor<300xi32>
}
