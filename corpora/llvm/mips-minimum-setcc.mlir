// The minimum or maximum of doubles leaves a comparison of i64, which 32-bit MIPS cannot select.
// TARGET: llvm/mips/r2
// INPUT: dense<0.0> : vector<4xf64>, dense<0.0> : vector<4xf64>
// EXPECT: dense<0.0> : vector<4xf64>
func.func @main(%0: vector<4xf64>, %1: vector<4xf64>) -> vector<4xf64> {
  %2 = arith.minimumf %1, %0 : vector<4xf64>
  return %2 : vector<4xf64>
}
// -----
// TARGET: llvm/mips/msa
// INPUT: 0.0 : f64
// EXPECT: 0.0 : f64
func.func @main(%0: f64) -> f64 {
  %1 = arith.minimumf %0, %0 : f64
  return %1 : f64
}
