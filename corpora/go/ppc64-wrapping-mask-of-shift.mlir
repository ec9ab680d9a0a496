// Found on go/ppc64le/power10, version 1.26.3: mismatch.
// TARGET: go/ppc64le/power10
// INPUT: 1 : i32, 0 : i32, 0 : i32
// EXPECT: 1 : i64
func.func @main(%0: i32, %1: i32, %2: i32) -> i64 {
  %3 = arith.constant 0 : i32
  %4 = scf.for %5 = %3 to %1 step %2 iter_args(%6 = %3) -> (i32) : i32 {
    %7 = arith.addi %6, %6 : i32
    scf.yield %7 : i32
  }
  %8 = arith.shrui %0, %4 : i32
  %9 = arith.extui %8 : i32 to i64
  %10 = arith.constant 4294967263 : i64
  %11 = arith.andi %9, %10 : i64
  return %11 : i64
}
