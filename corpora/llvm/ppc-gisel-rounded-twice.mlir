// With GlobalISel, an integer of 64 bits is converted to float through double, and so rounded twice.
// TARGET: llvm/ppc64le/pwr9
// INPUT: 14687956539277311 : i64
// EXPECT: 1.4687956e16 : f32
func.func @main(%0: i64) -> f32 {
  %1 = arith.sitofp %0 : i64 to f32
  return %1 : f32
}
