// A rotation of a vector of one i128 gives 0 or its operand, or crashes llc.
// TARGET: llvm/ppc64le/pwr9
// INPUT: dense<1> : vector<1xi128>
// EXPECT: dense<-170141183460469231731687303715884105728> : vector<1xi128>
func.func @main(%0: vector<1xi128>) -> vector<1xi128> {
  %1 = arith.constant 1 : i128
  %2 = "lockstep.rotr"(%0, %1) : (vector<1xi128>, i128) -> vector<1xi128>
  return %2 : vector<1xi128>
}
// -----
// TARGET: llvm/ppc64le/pwr9
// INPUT: dense<0> : vector<2xi128>, 32767 : i16
// EXPECT: dense<0> : vector<2xi128>
func.func @main(%0: vector<2xi128>, %1: i16) -> vector<2xi128> {
  %2 = "lockstep.rotr"(%0, %1) : (vector<2xi128>, i16) -> vector<2xi128>
  return %2 : vector<2xi128>
}
