// InstCombine folds a negation into a product without `contract`, and gives it the flags of the difference that
// follows.
// TARGET: llvm/x86_64/v3
// INPUT: dense<3.0> : vector<8xf64>, dense<-1.0000000000000002> : vector<8xf64>
// EXPECT: dense<-8.881784197001252e-16> : vector<8xf64>
func.func @main(%0: vector<8xf64>, %1: vector<8xf64>) -> vector<8xf64> {
  %2 = arith.mulf %1, %0 : vector<8xf64>
  %3 = arith.negf %2 : vector<8xf64>
  %4 = arith.subf %0, %3 {fastmath = #arith.fastmath<nsz, contract>} : vector<8xf64>
  return %4 : vector<8xf64>
}
// -----
// TARGET: llvm/x86_64/v4
// INPUT: 0.0625 : bf16, 4.59177e-40 : bf16
// EXPECT: -0.0 : bf16
func.func @main(%0: bf16, %1: bf16) -> bf16 {
  %2 = arith.mulf %1, %0 : bf16
  %3 = arith.negf %2 {fastmath = #arith.fastmath<nnan, ninf, nsz, contract>} : bf16
  %4 = arith.constant 2.0 : bf16
  %5 = arith.mulf %3, %4 {fastmath = #arith.fastmath<ninf, nsz, contract>} : bf16
  return %5 : bf16
}
