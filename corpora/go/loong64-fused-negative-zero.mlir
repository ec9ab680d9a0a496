// A fused z - x*y gives -0 where both the fused and the unfused result are +0.
// TARGET: go/loong64
// INPUT: 0.0 : f64, 0.0 : f64, 0.0 : f64
// EXPECT: 0.0 : f64
func.func @main(%0: f64, %1: f64, %2: f64) -> f64 {
  %3 = arith.mulf %0, %1 : f64
  %4 = arith.subf %2, %3 : f64
  return %4 : f64
}
