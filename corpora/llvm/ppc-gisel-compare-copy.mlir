// With GlobalISel, the result of a comparison of floats is copied by an instruction that is not valid.
// TARGET: llvm/ppc64le/pwr8
// INPUT: 0.0 : f32, 0.0 : f32
// EXPECT: false
func.func @main(%0: f32, %1: f32) -> i1 {
  %2 = arith.cmpf une, %0, %1 : f32
  return %2 : i1
}
