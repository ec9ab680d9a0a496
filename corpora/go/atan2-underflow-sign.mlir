// Atan2 gives +pi for a point just below the negative axis.
// TARGET: go/arm64
// INPUT: -8.900295434028806e-308 : f64, -3.058964957112499e246 : f64
// EXPECT: -3.141592653589793 : f64
func.func @main(%0: f64, %1: f64) -> f64 {
  %2 = math.atan2 %0, %1 : f64
  return %2 : f64
}
