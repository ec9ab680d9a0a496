// With GlobalISel and BMI2, the count of a shift is moved to %sil or %dil, which 32-bit x86 does not have.
// TARGET: llvm/i686/v3
// INPUT: 0 : i64, 0 : i64
// EXPECT: 0 : i64
func.func @main(%0: i64, %1: i64) -> i64 {
  %2 = arith.shli %0, %1 : i64
  return %2 : i64
}
// -----
// TARGET: llvm/i686/v3
// INPUT: 0 : i16, 0 : i16
// EXPECT: 0 : i16
func.func @main(%0: i16, %1: i16) -> i16 {
  %2 = "lockstep.avg_floor_s"(%1, %0) : (i16, i16) -> i16
  %3 = "lockstep.avg_floor_s"(%2, %0) : (i16, i16) -> i16
  return %3 : i16
}
