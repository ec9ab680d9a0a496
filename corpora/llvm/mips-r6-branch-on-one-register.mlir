// On release 6 of MIPS, a branch compares a register with itself, which encodes another instruction.
// TARGET: llvm/mips/r6
// INPUT: -1 : i8, 1 : i8, true, 0 : i8
// EXPECT: 1 : i8
func.func @main(%0: i8, %1: i8, %2: i1, %3: i8) -> i8 {
  %4 = arith.constant 0 : i8
  %5 = arith.addi %0, %4 : i8
  %6 = arith.cmpi sge, %5, %0 : i8
  %7 = scf.if %2 -> (i8) {
    %8 = scf.if %6 -> (i8) {
      scf.yield %1 : i8
    } else {
      scf.yield %3 : i8
    }
    scf.yield %8 : i8
  } else {
    scf.yield %5 : i8
  }
  return %7 : i8
}
