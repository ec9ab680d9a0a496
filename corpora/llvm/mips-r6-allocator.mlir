// On release 6 of MIPS, a comparison of long vectors of doubles crashes the register allocator.
// TARGET: llvm/mips/r6
// INPUT: dense<0.0> : vector<7xf64>, dense<false> : vector<7xi1>, dense<0.0> : vector<7xf64>, 0.0 : f64, dense<0.0> : vector<7xf16>, false, dense<0.0> : vector<7xf64>
// EXPECT: false, dense<false> : vector<7xi1>, dense<0.0> : vector<7xf64>, dense<0.0> : vector<7xf64>, dense<false> : vector<7xi1>, 0.0 : f64
func.func @main(%0: vector<7xf64>, %1: vector<7xi1>, %2: vector<7xf64>, %3: f64, %4: vector<7xf16>, %5: i1, %6: vector<7xf64>) -> (i1, vector<7xi1>, vector<7xf64>, vector<7xf64>, vector<7xi1>, f64) {
  %7 = arith.extf %4 : vector<7xf16> to vector<7xf64>
  %8 = arith.cmpf une, %0, %6 : vector<7xf64>
  return %5, %1, %2, %7, %8, %3 : i1, vector<7xi1>, vector<7xf64>, vector<7xf64>, vector<7xi1>, f64
}
