// Tan returns its operand below 1e-7, where the next term of the series is still up to 30 ULP.
// TARGET: go/amd64/v1
// INPUT: 8.17020888325211e-8 : f64
// EXPECT: 8.170208883252129e-8 : f64
func.func @main(%0: f64) -> f64 {
  %1 = math.tan %0 : f64
  return %1 : f64
}
