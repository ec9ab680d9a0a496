// When llc gets a constant mask of i128 and its complement unfolded, the merge under them has a low half of zero.
// TARGET: llvm/riscv64/gc
// INPUT: 0 : i128, 1 : i128
// EXPECT: 1 : i128
func.func @main(%0: i128, %1: i128) -> i128 {
  %2 = arith.constant 1237940039285380274899124223 : i128
  %3 = "lockstep.not"(%2) : (i128) -> i128
  %4 = arith.andi %0, %3 : i128
  %5 = arith.andi %1, %2 : i128
  %6 = arith.addi %5, %4 : i128
  return %6 : i128
}
