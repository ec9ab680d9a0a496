// With GlobalISel, a select of a float that a library function returned crashes the x87 stackifier.
// TARGET: llvm/i686/v3
// INPUT: 0.0 : f32, false, 0.0 : f32
// EXPECT: 0.0 : f32
func.func @main(%0: f32, %1: i1, %2: f32) -> f32 {
  %3 = math.roundeven %0 : f32
  %4 = arith.select %1, %3, %2 : f32
  return %4 : f32
}
