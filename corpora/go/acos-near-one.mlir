// Acos loses digits as its operand nears 1.
// TARGET: go/amd64/v2
// INPUT: 0.991147616856324 : f64
// EXPECT: 0.13315761220933808 : f64
func.func @main(%0: f64) -> f64 {
  %1 = math.acos %0 : f64
  return %1 : f64
}
