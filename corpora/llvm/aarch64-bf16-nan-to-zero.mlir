// Without the BF16 extension, a computed NaN with all bits set is rounded up to zero on its way to bfloat.
// TARGET: llvm/aarch64/v8.0
// INPUT: dense<0xFFBFFFF0> : vector<8xf32>, dense<0.0> : vector<8xf32>
// EXPECT: dense<0x7FC0> : vector<8xbf16>
func.func @main(%0: vector<8xf32>, %1: vector<8xf32>) -> vector<8xbf16> {
  %2 = arith.addf %0, %1 : vector<8xf32>
  %3 = arith.truncf %2 : vector<8xf32> to vector<8xbf16>
  return %3 : vector<8xbf16>
}
// -----
// TARGET: llvm/aarch64/v8.0
// INPUT: dense<0xFFFFFFFFFFFFFFFF> : vector<7xf64>
// EXPECT: dense<0x7FC0> : vector<7xbf16>
func.func @main(%0: vector<7xf64>) -> vector<7xbf16> {
  %1 = arith.truncf %0 : vector<7xf64> to vector<7xbf16>
  return %1 : vector<7xbf16>
}
