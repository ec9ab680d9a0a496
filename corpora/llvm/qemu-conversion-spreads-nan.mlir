// This is qemu's fault and not LLVM's: in 7.2, a NaN in one lane of a conversion to integers spoils other lanes.
// TARGET: llvm/ppc64le/pwr9
// INPUT: dense<[0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0xFFC00000, 0.0, 0.0, 0.0, 0.0, 0.0]> : vector<12xf32>
// EXPECT: dense<0> : vector<12xi32>
func.func @main(%0: vector<12xf32>) -> vector<12xi32> {
  %1 = arith.fptosi %0 : vector<12xf32> to vector<12xi32>
  return %1 : vector<12xi32>
}
// -----
// TARGET: llvm/ppc64le/pwr9
// INPUT: dense<[0.0, 0.0, 0.0, 0.0, 0.0, 64631.117, 0x7FC00000, 0.0, 0.0, 0.0, 0.0, 0.0]> : vector<12xf32>
// EXPECT: dense<[0, 0, 0, 0, 0, 64631, 0, 0, 0, 0, 0, 0]> : vector<12xi32>
func.func @main(%0: vector<12xf32>) -> vector<12xi32> {
  %1 = arith.fptoui %0 : vector<12xf32> to vector<12xi32>
  return %1 : vector<12xi32>
}
