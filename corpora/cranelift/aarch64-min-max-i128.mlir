// The aarch64 back end panics on the minimum or the maximum of two i128.
// TARGET: cranelift/aarch64
func.func @main(%x: i128, %y: i128) -> i128 {
  %r = arith.minsi %x, %y : i128
  return %r : i128
}
