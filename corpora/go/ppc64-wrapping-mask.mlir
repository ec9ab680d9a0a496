// Found on go/ppc64le/power8, version 1.26.3: mismatch.
// TARGET: go/ppc64le/power8
// INPUT: 1 : i32
// EXPECT: 1 : i32
func.func @main(%0: i32) -> i32 {
  %1 = arith.constant 2 : i32
  %2 = "lockstep.and_not"(%0, %1) : (i32, i32) -> i32
  %3 = arith.constant 640034343 : i32
  %4 = arith.remui %2, %3 : i32
  return %4 : i32
}
// -----
// TARGET: go/ppc64le/power8
// INPUT: 2 : i16, 1 : i32
// EXPECT: 1 : i16
func.func @main(%0: i16, %1: i32) -> i16 {
  %2 = arith.constant -3 : i32
  %3 = arith.andi %1, %2 : i32
  %4 = "lockstep.shr_s"(%0, %3) : (i16, i32) -> i16
  return %4 : i16
}
