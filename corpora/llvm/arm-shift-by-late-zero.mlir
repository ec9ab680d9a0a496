// A shift of i64 by a count that is found to be 0 only after legalisation gets all ones in one half.
// TARGET: llvm/arm/vfp
// INPUT: 0 : i64
// EXPECT: 0 : i64
func.func @main(%0: i64) -> i64 {
  %1 = memref.alloca() : memref<4xi64>
  %2 = arith.constant 0 : index
  %3 = memref.load %1[%2] : memref<4xi64>
  %4 = arith.constant 1 : i64
  %5 = arith.minui %3, %4 : i64
  %6 = arith.shli %0, %5 : i64
  return %6 : i64
}
// -----
// TARGET: llvm/arm/vfp
// INPUT: true, dense<0> : vector<8xi64>
// EXPECT: dense<0> : vector<8xi64>
func.func @main(%0: i1, %1: vector<8xi64>) -> vector<8xi64> {
  %2 = arith.constant false
  %3 = "lockstep.shr_s"(%1, %2) : (vector<8xi64>, i1) -> vector<8xi64>
  %4 = arith.select %0, %3, %1 : vector<8xi64>
  return %4 : vector<8xi64>
}
