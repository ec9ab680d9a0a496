// A swap of the bytes of a vector of one i16 leaves a bitcast that cannot be selected.
// TARGET: llvm/s390x/z14
// INPUT: dense<0> : vector<1xi16>
// EXPECT: dense<0> : vector<1xi16>
func.func @main(%0: vector<1xi16>) -> vector<1xi16> {
  %1 = "lockstep.bswap"(%0) : (vector<1xi16>) -> vector<1xi16>
  return %1 : vector<1xi16>
}
