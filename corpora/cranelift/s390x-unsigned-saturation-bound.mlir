// A saturating conversion of exactly 256 to an unsigned byte gives 0.
// TARGET: cranelift/s390x/arch13
// INPUT: 256.0 : f32
// EXPECT: -1 : i8
func.func @main(%0: f32) -> i8 {
  %1 = "lockstep.fptoui_sat"(%0) : (f32) -> i8
  return %1 : i8
}
