// On 32-bit targets, half of all integers from 2^46 to 2^48 are rounded the wrong way, near a tie or not.
// TARGET: go/386/sse2
// INPUT: 70373034950656 : i64
// EXPECT: 70373040000000.0 : f32
// INPUT: 70368744177665 : i64
// EXPECT: 0x56800000 : f32
// INPUT: -140737505132545 : i64
// EXPECT: 0xD7000001 : f32
func.func @main(%0: i64) -> f32 {
  %1 = arith.sitofp %0 : i64 to f32
  return %1 : f32
}
