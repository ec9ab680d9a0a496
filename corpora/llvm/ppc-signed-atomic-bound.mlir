// An atomic signed minimum or maximum of less than a word compares with an operand that is not sign-extended.
// TARGET: llvm/ppc64le/pwr8
// INPUT: -1 : i16, 3 : index, 3 : index
// EXPECT: -1 : i16
func.func @main(%0: i16, %1: index, %2: index) -> i16 {
  %3 = memref.alloca() : memref<4xi16>
  %4 = arith.constant 1 : i16
  %5 = arith.andi %0, %4 : i16
  %6 = arith.index_cast %5 : i16 to index
  memref.store %0, %3[%6] : memref<4xi16>
  %7 = memref.atomic_rmw mins %0, %3[%1] : (i16, memref<4xi16>) -> i16
  %8 = memref.load %3[%2] : memref<4xi16>
  return %8 : i16
}
