// With GlobalISel, a signed product of a long vector of bytes is said to overflow where it does not.
// TARGET: llvm/aarch64/v8.0
// INPUT: dense<1> : vector<32xi8>, dense<1> : vector<32xi8>
// EXPECT: dense<false> : vector<32xi1>
func.func @main(%0: vector<32xi8>, %1: vector<32xi8>) -> vector<32xi1> {
  %2, %3 = "lockstep.mul_overflow_s"(%0, %1) : (vector<32xi8>, vector<32xi8>) -> (vector<32xi8>, vector<32xi1>)
  return %3 : vector<32xi1>
}
