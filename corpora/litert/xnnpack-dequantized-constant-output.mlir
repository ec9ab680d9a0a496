// TARGET: litert/x86_64/xnnpack
// INPUT: dense<1.0> : tensor<1xf32>
!q = tensor<1x!quant.uniform<i8:f32, 0.25:3>>
func.func @main(%x: tensor<1xf32>) -> (tensor<1xf32>, tensor<1xf32>) {
  %q = "tfl.pseudo_qconst"() {value = dense<14> : tensor<1xi8>, qtype = !q} : () -> !q
  %constant = "tfl.dequantize"(%q) : (!q) -> tensor<1xf32>
  %other = "tfl.abs"(%x) : (tensor<1xf32>) -> tensor<1xf32>
  return %constant, %other : tensor<1xf32>, tensor<1xf32>
}
