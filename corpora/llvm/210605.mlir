// InstCombine turns a funnel shift of zeros into a shift by the width in the lanes whose count is 0.
// TARGET: llvm/riscv64/gcv
// INPUT: dense<1> : vector<7xi8>
// EXPECT: dense<0> : vector<7xi8>
func.func @main(%0: vector<7xi8>) -> vector<7xi8> {
  %1 = arith.constant dense<0> : vector<7xi8>
  %2 = arith.constant dense<[0, 2, -128, -127, 126, -127, 0]> : vector<7xi8>
  %3 = "lockstep.fshl"(%1, %0, %2) : (vector<7xi8>, vector<7xi8>, vector<7xi8>) -> vector<7xi8>
  return %3 : vector<7xi8>
}
