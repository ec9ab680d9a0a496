// atanh of f64 is half the difference of two logarithms that are computed from rounded sums, which loses a small
// result.
// TARGET: iree/x86_64/host
// INPUT: dense<-0.008505456251200028> : tensor<1xf64>
// EXPECT: dense<-0.008505661362903701> : tensor<1xf64>
func.func @main(%0: tensor<1xf64>) -> tensor<1xf64> {
  %1 = "chlo.atanh"(%0) : (tensor<1xf64>) -> tensor<1xf64>
  return %1 : tensor<1xf64>
}
