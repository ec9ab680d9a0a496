// With MSA, a fused multiply-add adds its first operand to the product of the other two.
// TARGET: llvm/mips/msa
// INPUT: dense<1.0> : vector<2xf64>, dense<0.0> : vector<2xf64>, dense<0.0> : vector<2xf64>
// EXPECT: dense<0.0> : vector<2xf64>
func.func @main(%0: vector<2xf64>, %1: vector<2xf64>, %2: vector<2xf64>) -> vector<2xf64> {
  %3 = math.fma %0, %1, %2 : vector<2xf64>
  return %3 : vector<2xf64>
}
