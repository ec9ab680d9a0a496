// This is qemu's fault and not LLVM's: its xscvsxdsp converts an integer to float through double.
// TARGET: llvm/ppc64le/pwr9
// INPUT: 14687956539277311 : i64
// EXPECT: 1.4687956e16 : f32
func.func @main(%0: i64) -> f32 {
  %1 = arith.sitofp %0 : i64 to f32
  return %1 : f32
}
