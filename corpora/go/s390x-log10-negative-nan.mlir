// Log10 of a NaN whose sign bit is set is -Inf.
// TARGET: go/s390x
// INPUT: 0xFFC00000 : f32
// EXPECT: 0x7FC00000 : f32
func.func @main(%0: f32) -> f32 {
  %1 = math.log10 %0 : f32
  return %1 : f32
}
