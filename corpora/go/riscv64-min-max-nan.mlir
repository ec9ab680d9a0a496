// math.Max of a signalling NaN gives the other operand.
// TARGET: go/riscv64/rva20u64
// INPUT: 0xFFF0000000000001 : f64, 0.0 : f64
// EXPECT: 0x7FF8000000000000 : f64
func.func @main(%0: f64, %1: f64) -> f64 {
  %2 = "lockstep.greatest"(%0, %1) : (f64, f64) -> f64
  return %2 : f64
}
