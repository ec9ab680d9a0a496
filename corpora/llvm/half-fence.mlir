// Where half or bfloat is kept in integer registers, `llvm.arithmetic.fence` of it cannot be legalised.
// TARGET: llvm/riscv64/gc
// INPUT: dense<0.0> : vector<1xf16>, dense<0.0> : vector<1xf16>
// EXPECT: dense<0.0> : vector<1xf16>
func.func @main(%0: vector<1xf16>, %1: vector<1xf16>) -> vector<1xf16> {
  %2 = "lockstep.round"(%1) : (vector<1xf16>) -> vector<1xf16>
  %3 = arith.subf %2, %0 {fastmath = #arith.fastmath<nsz, contract>} : vector<1xf16>
  return %3 : vector<1xf16>
}
