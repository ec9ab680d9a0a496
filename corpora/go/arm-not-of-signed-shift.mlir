// The complement of a signed shift of a known value is folded wrongly.
// TARGET: go/arm/7
// INPUT: 0 : i32
// EXPECT: 0 : i32
func.func @main(%0: i32) -> i32 {
  %1 = arith.constant 2 : i32
  %2 = arith.shrui %0, %1 : i32
  %3 = arith.constant 2147483646 : i32
  %4 = arith.cmpi ult, %2, %3 : i32
  %5 = arith.extui %4 : i1 to i32
  %6 = "lockstep.neg"(%5) : (i32) -> i32
  %7 = arith.constant 1 : i32
  %8 = arith.shrsi %6, %7 : i32
  %9 = "lockstep.not"(%8) : (i32) -> i32
  return %9 : i32
}
