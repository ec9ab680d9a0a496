// The last lane is lost when three i64 are cut to bytes and stored.
// TARGET: llvm/aarch64/v8.0
// INPUT: dense<1> : vector<3xi64>
// EXPECT: dense<1> : vector<3xi8>
func.func @main(%0: vector<3xi64>) -> vector<3xi8> {
  %1 = arith.trunci %0 : vector<3xi64> to vector<3xi8>
  return %1 : vector<3xi8>
}
