// On release 6 of MIPS, `x >= y` with `nnan` becomes `y < x`, which is false for equal floats.
// TARGET: llvm/mips/r6
// INPUT: 1.0 : f32, 1.0 : f32
// EXPECT: true
func.func @main(%0: f32, %1: f32) -> i1 {
  %2 = arith.cmpf oge, %0, %1 {fastmath = #arith.fastmath<nnan>} : f32
  return %2 : i1
}
