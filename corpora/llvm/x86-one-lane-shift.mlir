// A shift of a vector of one i128 by a clamped count becomes a node that cannot be made scalar.
// TARGET: llvm/x86_64/v3
// INPUT: dense<0> : vector<1xi128>, dense<0> : vector<1xi128>
// EXPECT: dense<0> : vector<1xi128>
func.func @main(%0: vector<1xi128>, %1: vector<1xi128>) -> vector<1xi128> {
  %2 = arith.constant dense<127> : vector<1xi128>
  %3 = arith.minui %1, %2 : vector<1xi128>
  %4 = arith.shrsi %0, %3 : vector<1xi128>
  return %4 : vector<1xi128>
}
// -----
// TARGET: llvm/x86_64/v3
// INPUT: dense<0> : vector<1xi128>
// EXPECT: dense<0> : vector<1xi128>
func.func @main(%0: vector<1xi128>) -> vector<1xi128> {
  %1 = arith.addi %0, %0 : vector<1xi128>
  return %1 : vector<1xi128>
}
