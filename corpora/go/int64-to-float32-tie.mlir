// A 64-bit integer that is just past a tie is rounded down on 32-bit targets.
// TARGET: go/386/sse2
// INPUT: 70373034950656 : i64
// EXPECT: 70373040000000.0 : f32
func.func @main(%0: i64) -> f32 {
  %1 = arith.sitofp %0 : i64 to f32
  return %1 : f32
}
