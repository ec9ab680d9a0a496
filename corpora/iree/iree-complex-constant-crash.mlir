// Found on iree/x86_64/host, version 3.14.0: crash.
// TARGET: iree/x86_64/host
// INPUT:
// EXPECT: dense<[[[(2.4439878716827343, 3.9548759323560962)]], [[(-3.779753849161105, 0.5211132285574082)]]]> : tensor<2x1x1xcomplex<f64>>
func.func @main() -> tensor<2x1x1xcomplex<f64>> {
  %0 = "stablehlo.constant"() {value = dense<[[[(2.4439878716827343, 3.9548759323560962)]], [[(-3.779753849161105, 0.5211132285574082)]]]> : tensor<2x1x1xcomplex<f64>>} : () -> tensor<2x1x1xcomplex<f64>>
  return %0 : tensor<2x1x1xcomplex<f64>>
}
// -----
// TARGET: iree/x86_64/host
// INPUT: dense<[(-2.75, -3.25), (-1.25, 3.25)]> : tensor<2xcomplex<f64>>, dense<1> : tensor<i32>
// EXPECT: dense<[(-2.75, -3.25), (-1.25, 3.25)]> : tensor<2xcomplex<f64>>
func.func @main(%0: tensor<2xcomplex<f64>>, %1: tensor<i32>) -> tensor<2xcomplex<f64>> {
  %2 = "stablehlo.constant"() {value = dense<4> : tensor<i32>} : () -> tensor<i32>
  %3 = "stablehlo.constant"() {value = dense<[(6.0, -0.25), (3.0, 2.5)]> : tensor<2xcomplex<f64>>} : () -> tensor<2xcomplex<f64>>
  %4, %5, %6, %7 = "stablehlo.while"(%1, %2, %0, %3) ({
  ^bb0(%8: tensor<i32>, %9: tensor<i32>, %10: tensor<2xcomplex<f64>>, %11: tensor<2xcomplex<f64>>):
    %12 = "stablehlo.compare"(%8, %9) {comparison_direction = #stablehlo<comparison_direction LE>} : (tensor<i32>, tensor<i32>) -> tensor<i1>
    "stablehlo.return"(%12) : (tensor<i1>) -> ()
  }, {
  ^bb0(%13: tensor<i32>, %14: tensor<i32>, %15: tensor<2xcomplex<f64>>, %16: tensor<2xcomplex<f64>>):
    %17 = "stablehlo.constant"() {value = dense<3> : tensor<i32>} : () -> tensor<i32>
    %18 = "stablehlo.add"(%13, %17) : (tensor<i32>, tensor<i32>) -> tensor<i32>
    "stablehlo.return"(%18, %14, %15, %15) : (tensor<i32>, tensor<i32>, tensor<2xcomplex<f64>>, tensor<2xcomplex<f64>>) -> ()
  }) : (tensor<i32>, tensor<i32>, tensor<2xcomplex<f64>>, tensor<2xcomplex<f64>>) -> (tensor<i32>, tensor<i32>, tensor<2xcomplex<f64>>, tensor<2xcomplex<f64>>)
  return %7 : tensor<2xcomplex<f64>>
}
