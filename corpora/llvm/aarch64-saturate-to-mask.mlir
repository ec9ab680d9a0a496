// A saturating conversion of a vector to i1 gives lanes of 1, and they are then taken to be extended by their sign.
// TARGET: llvm/aarch64/v8.0
// INPUT: dense<1.0> : vector<16xf16>, dense<false> : vector<16xi1>
// EXPECT: dense<true> : vector<16xi1>
func.func @main(%0: vector<16xf16>, %1: vector<16xi1>) -> vector<16xi1> {
  %2 = "lockstep.fptoui_sat"(%0) : (vector<16xf16>) -> vector<16xi1>
  %3 = "lockstep.avg_floor_s"(%1, %2) : (vector<16xi1>, vector<16xi1>) -> vector<16xi1>
  return %3 : vector<16xi1>
}
