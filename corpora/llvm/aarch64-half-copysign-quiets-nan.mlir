// Without the FP16 extension, copysign of half goes through float, which makes a signalling NaN quiet.
// TARGET: llvm/aarch64/v8.0
// INPUT: 0x7C01 : f16, 0.0 : f16
// EXPECT: 0x7C01 : f16
func.func @main(%0: f16, %1: f16) -> f16 {
  %2 = math.copysign %0, %1 : f16
  return %2 : f16
}
