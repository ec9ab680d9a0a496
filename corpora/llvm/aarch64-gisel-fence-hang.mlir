// GlobalISel's legalizer never finishes a function with a fence of three floats of at most 32 bits.
// TARGET: llvm/aarch64/v8.0
// INPUT: dense<1.0> : vector<3xf32>
// EXPECT: dense<2.0> : vector<3xf32>
func.func @main(%0: vector<3xf32>) -> vector<3xf32> {
  %1 = "lockstep.round"(%0) : (vector<3xf32>) -> vector<3xf32>
  %2 = arith.addf %1, %0 {fastmath = #arith.fastmath<contract>} : vector<3xf32>
  return %2 : vector<3xf32>
}
