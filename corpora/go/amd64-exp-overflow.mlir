// Exp gives infinity where its result is still finite.
// TARGET: go/amd64
// INPUT: 709.5 : f64
// EXPECT: 1.3549863193146328e308 : f64
func.func @main(%0: f64) -> f64 {
  %1 = math.exp %0 : f64
  return %1 : f64
}
