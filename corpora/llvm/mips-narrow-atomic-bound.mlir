// An atomic signed minimum or maximum of less than a word compares the wrong bits.
// TARGET: llvm/mips/msa
// INPUT: 3 : index, -1 : i8, 3 : index
// EXPECT: -1 : i8
func.func @main(%0: index, %1: i8, %2: index) -> i8 {
  %3 = memref.alloca() : memref<4xi8>
  %4 = memref.atomic_rmw mins %1, %3[%0] : (i8, memref<4xi8>) -> i8
  %5 = memref.load %3[%2] : memref<4xi8>
  return %5 : i8
}
// -----
// TARGET: llvm/mips/r6
// INPUT: 3 : index, -32768 : i16, -32768 : i16, 3 : index, 1 : i16
// EXPECT: 0 : i16
func.func @main(%0: index, %1: i16, %2: i16, %3: index, %4: i16) -> i16 {
  %5 = memref.alloca() : memref<4xi16>
  memref.store %4, %5[%0] : memref<4xi16>
  %6 = arith.addi %1, %2 : i16
  %7 = memref.atomic_rmw minu %6, %5[%0] : (i16, memref<4xi16>) -> i16
  %8 = memref.load %5[%3] : memref<4xi16>
  return %8 : i16
}
