// A load that is split off a 64-bit comparison takes the type of the other operand, and so is spilled as 32 bits.
// TARGET: go/amd64/v2
// INPUT: -1 : i64, 1 : i16, 0 : i16, 0 : i32, 0 : i32
// EXPECT: 1 : i16
func.func private @f0() {
  return
}
func.func @main(%0: i64, %1: i16, %2: i16, %3: i32, %4: i32) -> i16 {
  %5 = arith.addi %3, %4 : i32
  %6 = arith.extui %5 : i32 to i64
  %7 = arith.cmpi slt, %0, %6 : i64
  func.call @f0() : () -> ()
  %8 = scf.if %7 -> (i16) {
    scf.yield %1 : i16
  } else {
    scf.yield %2 : i16
  }
  %9 = scf.if %7 -> (i16) {
    scf.yield %1 : i16
  } else {
    scf.yield %8 : i16
  }
  return %9 : i16
}
