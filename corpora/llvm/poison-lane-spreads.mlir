// A float that does not fit in a lane of i1 is poison there, but its other bits also reach the lanes beside it.
// TARGET: llvm/riscv64/gc
// INPUT: dense<[0.0, 0.0, 0x7FC0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]> : vector<12xbf16>
// EXPECT: dense<0> : vector<12xi32>
func.func @main(%0: vector<12xbf16>) -> vector<12xi32> {
  %1 = arith.fptoui %0 : vector<12xbf16> to vector<12xi1>
  %2 = arith.extui %1 : vector<12xi1> to vector<12xi32>
  return %2 : vector<12xi32>
}
// -----
// TARGET: llvm/wasm32/mvp
// INPUT: dense<[0.0, 0.0, 3646.1162873291923, 0.0, 0.0]> : vector<5xf64>
// EXPECT: dense<0> : vector<5xi8>
func.func @main(%0: vector<5xf64>) -> vector<5xi8> {
  %1 = arith.fptoui %0 : vector<5xf64> to vector<5xi8>
  return %1 : vector<5xi8>
}
