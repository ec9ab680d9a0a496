// A long vector of floats that lives across blocks is kept as doubles, which makes a signalling NaN quiet.
// TARGET: llvm/ppc64le/pwr9
// INPUT: dense<0xFF800001> : vector<12xf32>, dense<0.0> : vector<12xf32>, false
// EXPECT: dense<0xFF800001> : vector<12xf32>
func.func @main(%0: vector<12xf32>, %1: vector<12xf32>, %2: i1) -> vector<12xf32> {
  %3 = scf.if %2 -> (vector<12xf32>) {
    scf.yield %1 : vector<12xf32>
  } else {
    scf.yield %0 : vector<12xf32>
  }
  return %3 : vector<12xf32>
}
// -----
// TARGET: llvm/ppc64le/pwr10
// INPUT: dense<0xFF800001> : vector<7xf32>
// EXPECT: dense<0xFF800001> : vector<7xf32>
func.func @main(%0: vector<7xf32>) -> vector<7xf32> {
  return %0 : vector<7xf32>
}
