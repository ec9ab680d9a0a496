// A signed shift by a constant above 2^63, masked and shifted back, gives 0.
// TARGET: go/arm/5
// INPUT: -1 : i64
// EXPECT: 2 : i64
func.func @main(%0: i64) -> i64 {
  %1 = arith.constant -1 : i64
  %2 = arith.shrsi %0, %1 : i64
  %3 = arith.constant 1 : i64
  %4 = arith.andi %3, %2 : i64
  %5 = arith.constant 1 : i8
  %6 = "lockstep.shl"(%4, %5) : (i64, i8) -> i64
  return %6 : i64
}
