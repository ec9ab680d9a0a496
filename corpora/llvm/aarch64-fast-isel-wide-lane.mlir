// With FastISel, two results that are vectors of one i128 crash the register allocator.
// TARGET: llvm/aarch64/v8.6
// INPUT: dense<0> : vector<1xi128>, dense<0> : vector<1xi128>
// EXPECT: dense<0> : vector<1xi128>, dense<0> : vector<1xi128>
func.func @main(%0: vector<1xi128>, %1: vector<1xi128>) -> (vector<1xi128>, vector<1xi128>) {
  return %0, %1 : vector<1xi128>, vector<1xi128>
}
