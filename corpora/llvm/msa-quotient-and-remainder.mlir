// With MSA, a narrow quotient beside its remainder becomes a node that only MIPS16 can select.
// TARGET: llvm/mips/msa
// INPUT: dense<0> : vector<8xi8>, dense<1> : vector<8xi8>
// EXPECT: dense<0> : vector<8xi8>
func.func @main(%0: vector<8xi8>, %1: vector<8xi8>) -> vector<8xi8> {
  %2 = arith.floordivsi %0, %1 : vector<8xi8>
  return %2 : vector<8xi8>
}
