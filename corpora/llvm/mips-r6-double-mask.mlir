// On release 6 of MIPS, a comparison of vectors of doubles sets one bit of each word where all bits should be set.
// TARGET: llvm/mips/r6
// INPUT: dense<0.0> : vector<2xf64>
// EXPECT: dense<-1> : vector<2xi64>
func.func @main(%0: vector<2xf64>) -> vector<2xi64> {
  %1 = arith.cmpf ole, %0, %0 : vector<2xf64>
  %2 = arith.extsi %1 : vector<2xi1> to vector<2xi64>
  return %2 : vector<2xi64>
}
