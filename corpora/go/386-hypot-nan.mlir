// Hypot takes some NaNs for an infinity.
// TARGET: go/386/sse2
// INPUT: #complex.number<:f64 0xFFF0000010000000, 0.0>
// EXPECT: 0x7FF8000000000000 : f64
func.func @main(%0: complex<f64>) -> f64 {
  %1 = complex.abs %0 : complex<f64>
  return %1 : f64
}
