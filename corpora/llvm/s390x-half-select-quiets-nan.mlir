// A select of vectors of half makes a signalling NaN quiet.
// TARGET: llvm/s390x/z196
// INPUT: false, dense<0.0> : vector<8xf16>, dense<0x7C01> : vector<8xf16>
// EXPECT: dense<0x7C01> : vector<8xf16>
func.func @main(%0: i1, %1: vector<8xf16>, %2: vector<8xf16>) -> vector<8xf16> {
  %3 = arith.select %0, %1, %2 : vector<8xf16>
  return %3 : vector<8xf16>
}
