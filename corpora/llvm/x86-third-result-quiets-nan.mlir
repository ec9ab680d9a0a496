// A float result that finds no free vector register is returned on the x87 stack, which makes a signalling NaN quiet.
// TARGET: llvm/x86_64/v3
// INPUT: 0.0 : f32, 0 : i64, 0.0 : f64, 0 : i64, 0x7FF8000000000000 : f64, 0.0 : f64
// EXPECT: 0.0 : f32, 0.0 : f64, 0.0 : f64, 0 : i64, 0x7FF8000000000000 : f64, 0 : i64
func.func @main(%0: f32, %1: i64, %2: f64, %3: i64, %4: f64, %5: f64) -> (f32, f64, f64, i64, f64, i64) {
  return %0, %5, %2, %3, %4, %1 : f32, f64, f64, i64, f64, i64
}
