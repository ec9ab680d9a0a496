// The riscv64 back end panics on a test of one bit at a position of type i128.
// TARGET: cranelift/riscv64/gcbv
// INPUT: 0 : i128, 0 : i32
// EXPECT: false
func.func @main(%0: i128, %1: i32) -> i1 {
  %2 = "lockstep.shr_u"(%1, %0) : (i32, i128) -> i32
  %3 = arith.trunci %2 : i32 to i1
  return %3 : i1
}
