// A shift left and back by a negative count is optimised into CLIF that fails the verifier.
// TARGET: cranelift/x86_64
func.func @main(%x: i8) -> i8 {
  %count = arith.constant -8 : i64
  %left = "lockstep.shl"(%x, %count) : (i8, i64) -> i8
  %r = "lockstep.shr_s"(%left, %count) : (i8, i64) -> i8
  return %r : i8
}
