// A saturating conversion of a signalling NaN gives the greatest integer in place of 0.
// TARGET: llvm/ppc64le/pwr9
// INPUT: dense<0x7FF0000000000001> : vector<2xf64>
// EXPECT: dense<false> : vector<2xi1>
func.func @main(%0: vector<2xf64>) -> vector<2xi1> {
  %1 = "lockstep.fptoui_sat"(%0) : (vector<2xf64>) -> vector<2xi1>
  return %1 : vector<2xi1>
}
// -----
// TARGET: llvm/arm/thumb
// INPUT: dense<0x7F800930> : vector<7xf32>
// EXPECT: dense<false> : vector<7xi1>
func.func @main(%0: vector<7xf32>) -> vector<7xi1> {
  %1 = "lockstep.fptoui_sat"(%0) : (vector<7xf32>) -> vector<7xi1>
  return %1 : vector<7xi1>
}
