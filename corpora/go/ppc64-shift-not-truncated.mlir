// A 32-bit shift that is narrowed to 16 bits and extended keeps its upper bits.
// TARGET: go/ppc64le/power9
// INPUT: 65536 : i32
// EXPECT: -32768 : i64
func.func @main(%0: i32) -> i64 {
  %1 = arith.constant 1 : i32
  %2 = arith.shrsi %0, %1 : i32
  %3 = arith.trunci %2 : i32 to i16
  %4 = arith.extsi %3 : i16 to i64
  return %4 : i64
}
