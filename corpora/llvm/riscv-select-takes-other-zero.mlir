// A select of the lesser of a vector and zero becomes a minimum, which orders the zeros, though no flag allows that.
// TARGET: llvm/riscv64/gcv
// INPUT: dense<-0.0> : vector<8xf32>
// EXPECT: dense<0.0> : vector<8xf32>
func.func @main(%0: vector<8xf32>) -> vector<8xf32> {
  %1 = arith.constant dense<0.0> : vector<8xf32>
  %2 = arith.cmpf olt, %0, %1 : vector<8xf32>
  %3 = arith.select %2, %0, %1 : vector<8xi1>, vector<8xf32>
  return %3 : vector<8xf32>
}
