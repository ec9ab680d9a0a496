// This is qemu's fault and not LLVM's: before 8.1, its mdebr reads the wrong half of its first register.
// TARGET: llvm/s390x/z14
// INPUT: 1.0 : f32, 1.0 : f32
// EXPECT: 1.0 : f64
func.func @main(%0: f32, %1: f32) -> f64 {
  %2 = arith.extf %1 : f32 to f64
  %3 = arith.extf %0 : f32 to f64
  %4 = arith.mulf %2, %3 : f64
  return %4 : f64
}
