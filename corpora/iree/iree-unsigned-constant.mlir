// Found on iree/x86_64/host, version 3.14.0: rejected.
// TARGET: iree/x86_64/host
// INPUT: dense<10> : tensor<1x1xui8>, dense<45> : tensor<2xui8>
// EXPECT: dense<10> : tensor<1x1xui8>
func.func @main(%0: tensor<1x1xui8>, %1: tensor<2xui8>) -> tensor<1x1xui8> {
  %2 = "stablehlo.constant"() {value = dense<15> : tensor<ui8>} : () -> tensor<ui8>
  %3 = "stablehlo.scatter"(%0, %1, %2) ({
  ^bb0(%4: tensor<ui8>, %5: tensor<ui8>):
    %6 = "stablehlo.add"(%4, %5) : (tensor<ui8>, tensor<ui8>) -> tensor<ui8>
    "stablehlo.return"(%6) : (tensor<ui8>) -> ()
  }) {scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0, 1], scatter_dims_to_operand_dims = [1, 0], index_vector_dim = 0>} : (tensor<1x1xui8>, tensor<2xui8>, tensor<ui8>) -> tensor<1x1xui8>
  return %3 : tensor<1x1xui8>
}
