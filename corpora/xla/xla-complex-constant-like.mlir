// Found on xla/x86_64/host, version 0.10.2: rejected.
// TARGET: xla/x86_64/host
// INPUT: dense<(3.0, -2.0)> : tensor<1x1xcomplex<f64>>, dense<(1.0, 0.0)> : tensor<1x1xcomplex<f64>>, dense<(0.0, -3.0)> : tensor<1x1xcomplex<f64>>, dense<(0.0, 0.0)> : tensor<complex<f64>>, dense<(-4.0, 1.0)> : tensor<1x1xcomplex<f64>>, dense<(12.0, -6.0)> : tensor<1xcomplex<f64>>, dense<-4.0> : tensor<f32>, dense<(0.0, 0.0)> : tensor<1x1xcomplex<f64>>, dense<0> : tensor<i8>, dense<3> : tensor<1x1x1x1xi8>
// EXPECT: dense<3> : tensor<1x1x1x1xi8>, dense<0> : tensor<i8>, dense<(0.0, 0.0)> : tensor<1x1xcomplex<f64>>, dense<true> : tensor<1x1xi1>, dense<true> : tensor<1x1xi1>, dense<-4.0> : tensor<f32>, dense<(12.0, -6.0)> : tensor<1xcomplex<f64>>, dense<(-4.0, 1.0)> : tensor<1x1xcomplex<f64>>, dense<(0.0, 0.0)> : tensor<complex<f64>>
func.func @main(%0: tensor<1x1xcomplex<f64>>, %1: tensor<1x1xcomplex<f64>>, %2: tensor<1x1xcomplex<f64>>, %3: tensor<complex<f64>>, %4: tensor<1x1xcomplex<f64>>, %5: tensor<1xcomplex<f64>>, %6: tensor<f32>, %7: tensor<1x1xcomplex<f64>>, %8: tensor<i8>, %9: tensor<1x1x1x1xi8>) -> (tensor<1x1x1x1xi8>, tensor<i8>, tensor<1x1xcomplex<f64>>, tensor<1x1xi1>, tensor<1x1xi1>, tensor<f32>, tensor<1xcomplex<f64>>, tensor<1x1xcomplex<f64>>, tensor<complex<f64>>) {
  %10 = "chlo.constant_like"(%0) {value = #complex.number<:f64 -2.0, 0.0>} : (tensor<1x1xcomplex<f64>>) -> tensor<1x1xcomplex<f64>>
  %11 = "stablehlo.compare"(%10, %1) {comparison_direction = #stablehlo<comparison_direction NE>} : (tensor<1x1xcomplex<f64>>, tensor<1x1xcomplex<f64>>) -> tensor<1x1xi1>
  %12 = "stablehlo.constant"() {value = dense<1> : tensor<2xi32>} : () -> tensor<2xi32>
  %13 = "stablehlo.dynamic_iota"(%12) {iota_dimension = 0 : i64} : (tensor<2xi32>) -> tensor<1x1xcomplex<f64>>
  %14 = "stablehlo.compare"(%2, %13) {comparison_direction = #stablehlo<comparison_direction NE>} : (tensor<1x1xcomplex<f64>>, tensor<1x1xcomplex<f64>>) -> tensor<1x1xi1>
  return %9, %8, %7, %11, %14, %6, %5, %4, %3 : tensor<1x1x1x1xi8>, tensor<i8>, tensor<1x1xcomplex<f64>>, tensor<1x1xi1>, tensor<1x1xi1>, tensor<f32>, tensor<1xcomplex<f64>>, tensor<1x1xcomplex<f64>>, tensor<complex<f64>>
}
