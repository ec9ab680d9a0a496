// On big-endian MSA, a constant vector is built with one size of lanes and stored with another.
// TARGET: llvm/mips/msa
// INPUT: dense<false> : vector<16xi1>, dense<false> : vector<2xi1>
// EXPECT: dense<1> : vector<2xi64>, dense<false> : vector<2xi1>, dense<false> : vector<16xi1>
func.func @main(%0: vector<16xi1>, %1: vector<2xi1>) -> (vector<2xi64>, vector<2xi1>, vector<16xi1>) {
  %2 = arith.constant dense<1> : vector<2xi64>
  return %2, %1, %0 : vector<2xi64>, vector<2xi1>, vector<16xi1>
}
// -----
// TARGET: llvm/mips/msa
// INPUT:
// EXPECT: dense<[true, false, false, false, true, false, false, false]> : vector<8xi1>
func.func @main() -> vector<8xi1> {
  %0 = arith.constant dense<[true, false, false, false, true, false, false, false]> : vector<8xi1>
  return %0 : vector<8xi1>
}
