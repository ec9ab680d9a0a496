// A byte that is read from a constant table is extended with zeros, and the rule that folds its signed shift takes it
// to be extended by its sign.
// TARGET: go/386/sse2
// INPUT: 1 : i8
// EXPECT: 0 : i8
func.func @main(%0: i8) -> i8 {
  %1 = arith.constant -1 : i8
  %2 = "lockstep.bitrev"(%1) : (i8) -> i8
  %3 = arith.constant 7 : i8
  %4 = arith.shrsi %2, %3 : i8
  %5 = arith.addi %0, %4 : i8
  return %5 : i8
}
