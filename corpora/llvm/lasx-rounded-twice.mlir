// With LASX, a conversion of unsigned 64-bit integers to float is one step off, as if rounded twice.
// TARGET: llvm/loongarch64/lasx
// INPUT: dense<96857617820811264> : vector<4xi64>
// EXPECT: dense<9.685762e16> : vector<4xf32>
func.func @main(%0: vector<4xi64>) -> vector<4xf32> {
  %1 = arith.uitofp %0 : vector<4xi64> to vector<4xf32>
  return %1 : vector<4xf32>
}
