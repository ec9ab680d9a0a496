// Register allocation for Pulley panics on a wide multiplication.
// TARGET: wasmtime/*/pulley
// INPUT: 0 : i64, 0 : i64
// EXPECT: false
func.func @main(%0: i64, %1: i64) -> i1 {
  %2 = arith.trunci %0 : i64 to i1
  %3 = arith.extsi %2 : i1 to i64
  %4, %5 = "lockstep.mul_overflow_s"(%3, %1) : (i64, i64) -> (i64, i1)
  return %5 : i1
}
