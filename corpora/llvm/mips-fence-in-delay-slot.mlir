// `llvm.arithmetic.fence` is moved into a delay slot, where it cannot be encoded.
// TARGET: llvm/mips/r6
// INPUT: 0.0 : f32, 0.0 : f32
// EXPECT: 0.0 : f32
func.func @main(%0: f32, %1: f32) -> f32 {
  %2 = arith.mulf %1, %0 {fastmath = #arith.fastmath<ninf, nsz, contract>} : f32
  %3 = "lockstep.round"(%2) : (f32) -> f32
  return %3 : f32
}
