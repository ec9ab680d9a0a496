// With AVX-512, the minimum of NaN and a converted unsigned integer is that integer.
// TARGET: llvm/x86_64/icelake
// INPUT: 0x7F800001 : f32, 0 : i32
// EXPECT: 0x7FC00000 : f32
func.func @main(%0: f32, %1: i32) -> f32 {
  %2 = arith.uitofp %1 : i32 to f32
  %3 = arith.minimumf %0, %2 : f32
  return %3 : f32
}
