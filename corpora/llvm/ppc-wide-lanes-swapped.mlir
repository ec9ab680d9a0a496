// On POWER8, the swaps around loads and stores are dropped for a sum of i128 lanes, so its carry goes the wrong way.
// TARGET: llvm/ppc64le/pwr8
// INPUT: dense<-1> : vector<2xi128>, dense<1> : vector<2xi128>
// EXPECT: dense<0> : vector<2xi128>
func.func @main(%0: vector<2xi128>, %1: vector<2xi128>) -> vector<2xi128> {
  %2 = arith.addi %0, %1 : vector<2xi128>
  return %2 : vector<2xi128>
}
