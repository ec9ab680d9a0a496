// Found on litert/x86_64/reference, version 2.4.1 (converter 0.5.0): rejected.
// TARGET: litert/x86_64/reference
// INPUT: dense<7> : tensor<1xi32>, dense<0> : tensor<i32>
// EXPECT: dense<-4> : tensor<1xi32>
func.func @main(%0: tensor<1xi32>, %1: tensor<i32>) -> tensor<1xi32> {
  %2 = "stablehlo.case"(%1) ({
    %3 = "stablehlo.constant"() {value = dense<-4> : tensor<1xi32>} : () -> tensor<1xi32>
    %4 = "stablehlo.constant"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
    %5 = "stablehlo.dynamic_update_slice"(%0, %3, %4) : (tensor<1xi32>, tensor<1xi32>, tensor<i32>) -> tensor<1xi32>
    "stablehlo.return"(%5) : (tensor<1xi32>) -> ()
  }) : (tensor<i32>) -> tensor<1xi32>
  return %2 : tensor<1xi32>
}
