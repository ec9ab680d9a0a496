// TrailingZeros32 of a shift that overflows gives 33.
// TARGET: go/riscv64/rva23u64
// INPUT: 2097152 : i32, 12 : i32
// EXPECT: 32 : i32
func.func @main(%0: i32, %1: i32) -> i32 {
  %2 = arith.shli %0, %1 : i32
  %3 = math.cttz %2 : i32
  return %3 : i32
}
