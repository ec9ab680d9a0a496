// An f32 that is returned on the stack and at once spilled comes back as NaN.
// TARGET: cranelift/riscv64
// INPUT: 0.0 : f32
// EXPECT: 0.0 : f32
func.func private @f7(%0: f32) -> (f32, f32, f32) {
  %1 = arith.constant 0.0 : f32
  %2 = arith.constant 0.0 : f32
  return %2, %0, %1 : f32, f32, f32
}
func.func @main(%0: f32) -> f32 {
  %1, %2, %3 = func.call @f7(%0) : (f32) -> (f32, f32, f32)
  %4 = arith.addf %1, %2 : f32
  %5 = arith.addf %4, %3 : f32
  return %5 : f32
}
