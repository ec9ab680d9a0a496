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
