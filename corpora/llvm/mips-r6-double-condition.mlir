// On release 6 of MIPS, a condition on doubles leaves an instruction that cannot be encoded.
// TARGET: llvm/mips/r6
// INPUT: dense<0.0> : vector<1xf64>, false, dense<0.0> : vector<1xf64>, dense<0.0> : vector<1xf64>
// EXPECT: dense<0.0> : vector<1xf64>
func.func @main(%0: vector<1xf64>, %1: i1, %2: vector<1xf64>, %3: vector<1xf64>) -> vector<1xf64> {
  %4 = arith.select %1, %0, %2 : vector<1xf64>
  %5 = arith.select %1, %4, %3 : vector<1xf64>
  return %5 : vector<1xf64>
}
// -----
// TARGET: llvm/mips/r6
// INPUT: dense<0.0> : vector<5xf64>, dense<0.0> : vector<5xf64>, false
// EXPECT: dense<0.0> : vector<5xf64>
func.func @main(%0: vector<5xf64>, %1: vector<5xf64>, %2: i1) -> vector<5xf64> {
  %3 = scf.if %2 -> (vector<5xf64>) {
    scf.yield %0 : vector<5xf64>
  } else {
    scf.yield %1 : vector<5xf64>
  }
  return %3 : vector<5xf64>
}
