// Signed lanes are converted to half as if they were unsigned.
// TARGET: llvm/ppc64le/pwr9
// INPUT: dense<-1> : vector<8xi8>
// EXPECT: dense<-1.0> : vector<8xf16>
func.func @main(%0: vector<8xi8>) -> vector<8xf16> {
  %1 = arith.sitofp %0 : vector<8xi8> to vector<8xf16>
  return %1 : vector<8xf16>
}
