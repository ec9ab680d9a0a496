// A loop from 0 while below 1, in steps of 2, returns 0 for its counter.
// TARGET: xla/x86_64
// INPUT: dense<1.0> : tensor<1xf32>, dense<1.0> : tensor<1xf32>
// EXPECT: dense<2> : tensor<i32>
func.func @main(%0: tensor<1xf32>, %1: tensor<1xf32>) -> tensor<i32> {
  %2 = "stablehlo.constant"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %3 = "stablehlo.constant"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %4, %5, %6, %7 = "stablehlo.while"(%2, %3, %0, %1) ({
  ^bb0(%8: tensor<i32>, %9: tensor<i32>, %10: tensor<1xf32>, %11: tensor<1xf32>):
    %12 = "stablehlo.compare"(%8, %9) {comparison_direction = #stablehlo<comparison_direction LT>} : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "stablehlo.return"(%12) : (tensor<i1>) -> ()
  }, {
  ^bb0(%13: tensor<i32>, %14: tensor<i32>, %15: tensor<1xf32>, %16: tensor<1xf32>):
    %17 = "stablehlo.constant"() {value = dense<2> : tensor<i32>} : () -> tensor<i32>
    %18 = "stablehlo.add"(%13, %17) : (tensor<i32>, tensor<i32>) -> tensor<i32>
    %19 = "stablehlo.constant"() {value = dense<-3.0> : tensor<1xf32>} : () -> tensor<1xf32>
    "stablehlo.return"(%18, %14, %19, %16) : (tensor<i32>, tensor<i32>, tensor<1xf32>, tensor<1xf32>) -> ()
  }) : (tensor<i32>, tensor<i32>, tensor<1xf32>, tensor<1xf32>) -> (tensor<i32>, tensor<i32>, tensor<1xf32>, tensor<1xf32>)
  return %4 : tensor<i32>
}
