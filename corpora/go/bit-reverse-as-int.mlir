// The result of bits.Reverse64 is taken for a signed count, and panics.
// TARGET: go/loong64
// INPUT: 0 : i64, 1 : i64
// EXPECT: 0 : i64
func.func @main(%0: i64, %1: i64) -> i64 {
  %2 = "lockstep.bitrev"(%1) : (i64) -> i64
  %3 = arith.shli %0, %2 : i64
  return %3 : i64
}
