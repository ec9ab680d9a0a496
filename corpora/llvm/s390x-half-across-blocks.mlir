// A vector of half with an odd length crashes llc when it lives across blocks.
// TARGET: llvm/s390x/z15
// INPUT: false, dense<0.0> : vector<5xf16>, dense<0.0> : vector<5xf16>
// EXPECT: dense<0.0> : vector<5xf16>
func.func @main(%0: i1, %1: vector<5xf16>, %2: vector<5xf16>) -> vector<5xf16> {
  %3 = scf.if %0 -> (vector<5xf16>) {
    scf.yield %1 : vector<5xf16>
  } else {
    scf.yield %2 : vector<5xf16>
  }
  return %3 : vector<5xf16>
}
