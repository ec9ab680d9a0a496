// VectorCombine shortens the load of a mask to a vector of i1 that is no whole bytes, and llc takes the other bits of
// its last byte for zeros.
// TARGET: llvm/x86_64/v4
// INPUT: dense<true> : vector<4xi1>, dense<0> : vector<8xi32>, dense<1> : vector<8xi32>
// EXPECT: dense<0> : vector<8xi32>
func.func @main(%0: vector<4xi1>, %1: vector<8xi32>, %2: vector<8xi32>) -> vector<8xi32> {
  %3 = vector.extract %0[2] : i1 from vector<4xi1>
  %4 = arith.select %3, %1, %2 : vector<8xi32>
  return %4 : vector<8xi32>
}
