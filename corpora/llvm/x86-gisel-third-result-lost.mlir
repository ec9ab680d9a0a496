// With GlobalISel, the third float result of a call, which is returned on the x87 stack, is lost.
// TARGET: llvm/x86_64/v3
// INPUT: 1.0 : f64, 2.0 : f64, 3.0 : f64
// EXPECT: 1.0 : f64, 2.0 : f64, 3.0 : f64
func.func @main(%0: f64, %1: f64, %2: f64) -> (f64, f64, f64) {
  return %0, %1, %2 : f64, f64, f64
}
