// Log2 just above 1 loses most of its digits.
// TARGET: go/amd64/v2
// INPUT: 1.000000000248349 : f64
// EXPECT: 3.582917220717941e-10 : f64
func.func @main(%0: f64) -> f64 {
  %1 = math.log2 %0 : f64
  return %1 : f64
}
