// tfl-optimize fuses the activation into the sum.
func.func @main(%x: tensor<4xf32>, %y: tensor<4xf32>) -> tensor<4xf32> {
  %sum = "tfl.add"(%x, %y) {fused_activation_function = "NONE"} : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  %r = "tfl.relu"(%sum) : (tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}
