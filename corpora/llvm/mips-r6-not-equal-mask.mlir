// On release 6 of MIPS, a mask from a comparison of floats is negated in its low bit alone, and then subtracted in
// place of adding 1.
// TARGET: llvm/mips/r6
// INPUT: 0 : i64, 0.0 : f64, 0.0 : f64
// EXPECT: 0 : i64
func.func @main(%0: i64, %1: f64, %2: f64) -> i64 {
  %3 = arith.cmpf une, %1, %2 : f64
  %4 = arith.extui %3 : i1 to i64
  %5 = arith.addi %0, %4 : i64
  return %5 : i64
}
