// The negation of a fused multiply-add becomes one instruction that negates its terms, so a sum of opposite zeros has
// the wrong sign.
// TARGET: llvm/aarch64/sve2
// INPUT: -0.0 : f32, 0.0 : f32, 0.0 : f32
// EXPECT: -0.0 : f32
func.func @main(%0: f32, %1: f32, %2: f32) -> f32 {
  %3 = math.fma %1, %0, %2 : f32
  %4 = arith.negf %3 : f32
  return %4 : f32
}
