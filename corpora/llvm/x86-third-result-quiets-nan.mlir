// A float result that finds no free vector register is returned on the x87 stack, which makes a signalling NaN quiet.
// TARGET: llvm/x86_64/v3
// INPUT: 1.0 : f64, 2.0 : f64, 0x7FF4000000000000 : f64
// EXPECT: 1.0 : f64, 2.0 : f64, 0x7FF4000000000000 : f64
func.func @main(%0: f64, %1: f64, %2: f64) -> (f64, f64, f64) {
  return %0, %1, %2 : f64, f64, f64
}
