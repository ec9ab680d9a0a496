// Sinh gives infinity where its result is still finite.
// TARGET: go/arm/7
// INPUT: 710.0 : f64
// EXPECT: 1.1169973830808555e308 : f64
func.func @main(%0: f64) -> f64 {
  %1 = math.sinh %0 : f64
  return %1 : f64
}
