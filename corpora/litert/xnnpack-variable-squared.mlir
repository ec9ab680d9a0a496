// Found on litert/x86_64/xnnpack, version 2.4.1 (converter 0.5.0): crash.
// TARGET: litert/x86_64/xnnpack
// INPUT: dense<-2.0> : tensor<1x1xf32>
// EXPECT: dense<4.0> : tensor<1x1xf32>
func.func @main(%0: tensor<1x1xf32>) -> tensor<1x1xf32> {
  %1 = "tfl.var_handle"() {container = "", shared_name = "v18"} : () -> tensor<!tf_type.resource<tensor<1x1xf32>>>
  "tfl.assign_variable"(%1, %0) : (tensor<!tf_type.resource<tensor<1x1xf32>>>, tensor<1x1xf32>) -> ()
  %2 = "tfl.read_variable"(%1) : (tensor<!tf_type.resource<tensor<1x1xf32>>>) -> tensor<1x1xf32>
  %3 = "tfl.mul"(%2, %2) {fused_activation_function = "NONE"} : (tensor<1x1xf32>, tensor<1x1xf32>) -> tensor<1x1xf32>
  return %3 : tensor<1x1xf32>
}
