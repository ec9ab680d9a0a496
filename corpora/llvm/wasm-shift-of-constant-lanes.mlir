// A logical shift of a constant vector by a count for each lane extends the lanes by their sign.
// TARGET: llvm/wasm32/simd128
// INPUT: dense<1> : vector<16xi8>
// EXPECT: dense<127> : vector<16xi8>
func.func @main(%0: vector<16xi8>) -> vector<16xi8> {
  %1 = arith.constant dense<-1> : vector<16xi8>
  %2 = arith.shrui %1, %0 : vector<16xi8>
  return %2 : vector<16xi8>
}
