// With FastISel, a comparison of bytes that lives across blocks gives a module that is not valid.
// TARGET: llvm/wasm32/simd128
// INPUT: dense<0> : vector<16xi8>, dense<0> : vector<16xi8>, false
// EXPECT: dense<true> : vector<16xi1>
func.func @main(%0: vector<16xi8>, %1: vector<16xi8>, %2: i1) -> vector<16xi1> {
  %3 = arith.cmpi sge, %0, %1 : vector<16xi8>
  scf.if %2 {
    scf.yield
  }
  return %3 : vector<16xi1>
}
