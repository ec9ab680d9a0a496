// A vector of bfloat that lives across blocks is kept as floats and rounded back, which changes a signalling NaN.
// TARGET: llvm/x86_64/v3
// INPUT: dense<0.0> : vector<32xbf16>, false, dense<0xFF81> : vector<32xbf16>
// EXPECT: dense<0xFF81> : vector<32xbf16>
func.func @main(%0: vector<32xbf16>, %1: i1, %2: vector<32xbf16>) -> vector<32xbf16> {
  %3 = scf.if %1 -> (vector<32xbf16>) {
    scf.yield %0 : vector<32xbf16>
  } else {
    scf.yield %2 : vector<32xbf16>
  }
  return %3 : vector<32xbf16>
}
// -----
// TARGET: llvm/x86_64/v1
// INPUT: false, false, 0.0 : bf16, dense<0xFF81> : vector<7xbf16>, 0 : i8, 0 : index, dense<0.0> : vector<7xbf16>, 0 : i8
// EXPECT: false, false, 0.0 : bf16, dense<0xFF81> : vector<7xbf16>, 0 : i8, dense<0.0> : vector<7xbf16>
func.func @main(%0: i1, %1: i1, %2: bf16, %3: vector<7xbf16>, %4: i8, %5: index, %6: vector<7xbf16>, %7: i8) -> (i1, i1, bf16, vector<7xbf16>, i8, vector<7xbf16>) {
  %8 = memref.alloca() : memref<4xi8>
  %9 = memref.atomic_rmw mins %7, %8[%5] : (i8, memref<4xi8>) -> i8
  return %0, %1, %2, %3, %4, %6 : i1, i1, bf16, vector<7xbf16>, i8, vector<7xbf16>
}
