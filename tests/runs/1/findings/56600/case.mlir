// A inaccurate on go/amd64/v1, version 1.26.3.
// TARGET: go/amd64/v1
// INPUT: 5.0e-324 : f64
// EXPECT: -744.4400719213812 : f64
func.func @main(%0: f64) -> f64 {
  %1 = math.log %0 : f64
  return %1 : f64
}
