// Two masked vectors of bytes that are added leave a cast that cannot be selected.
// TARGET: llvm/arm/neon
// INPUT: dense<0> : vector<8xi8>, dense<0.0> : vector<2xf32>, dense<false> : vector<8xi1>, dense<0> : vector<8xi8>, dense<0> : vector<8xi8>
// EXPECT: dense<0.0> : vector<2xf32>, dense<false> : vector<8xi1>, dense<0> : vector<4xi16>, dense<0> : vector<8xi8>, dense<0> : vector<8xi8>, dense<0> : vector<8xi8>
func.func @main(%0: vector<8xi8>, %1: vector<2xf32>, %2: vector<8xi1>, %3: vector<8xi8>, %4: vector<8xi8>) -> (vector<2xf32>, vector<8xi1>, vector<4xi16>, vector<8xi8>, vector<8xi8>, vector<8xi8>) {
  %5 = arith.minsi %0, %0 : vector<8xi8>
  %6 = "lockstep.widen_high_s"(%5) : (vector<8xi8>) -> vector<4xi16>
  %7 = arith.constant dense<15> : vector<8xi8>
  %8 = arith.constant dense<-16> : vector<8xi8>
  %9 = arith.andi %5, %8 : vector<8xi8>
  %10 = arith.andi %7, %0 : vector<8xi8>
  %11 = arith.addi %9, %10 : vector<8xi8>
  return %1, %2, %6, %11, %3, %4 : vector<2xf32>, vector<8xi1>, vector<4xi16>, vector<8xi8>, vector<8xi8>, vector<8xi8>
}
