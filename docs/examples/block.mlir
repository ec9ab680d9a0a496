// Attention and a dense layer, whose gelu is exact.
!t = tensor<32x32xf32>
!row = tensor<32xf32>
func.func @main(%x: !t, %keys: !t, %values: !t, %up: !t, %down: !t) -> !t {
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %one = stablehlo.constant dense<1.0> : !t
  %half = stablehlo.constant dense<0.5> : !t
  %scale = stablehlo.constant dense<0.03125> : !t
  %scores = stablehlo.dot_general %x, %keys, contracting_dims = [1] x [1] : (!t, !t) -> !t
  %scaled = stablehlo.multiply %scores, %scale : !t
  %weights = stablehlo.exponential %scaled : !t
  %sums = stablehlo.reduce(%weights init: %zero) applies stablehlo.add across dimensions = [1] : (!t, tensor<f32>) -> !row
  %totals = stablehlo.broadcast_in_dim %sums, dims = [0] : (!row) -> !t
  %shares = stablehlo.divide %weights, %totals : !t
  %attended = stablehlo.dot %shares, %values : (!t, !t) -> !t
  %h = stablehlo.dot %attended, %up : (!t, !t) -> !t
  %a = stablehlo.constant dense<0.70710678> : !t
  %inner = stablehlo.multiply %h, %a : !t
  %step = "chlo.erf"(%inner) : (!t) -> !t
  %doubled = stablehlo.add %step, %one : !t
  %gate = stablehlo.multiply %doubled, %half : !t
  %gelu = stablehlo.multiply %h, %gate : !t
  %out = stablehlo.dot %gelu, %down : (!t, !t) -> !t
  %r = stablehlo.add %x, %out : !t
  return %r : !t
}
