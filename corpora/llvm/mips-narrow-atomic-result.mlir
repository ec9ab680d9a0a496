// The old value from an atomic unsigned minimum or maximum of less than a word is taken to be sign-extended, and is
// not.
// TARGET: llvm/mips/r2
// INPUT: 0 : i8, 0 : index, -1 : i8
// EXPECT: -1 : i32
func.func @main(%0: i8, %1: index, %2: i8) -> i32 {
  %3 = memref.alloca() : memref<4xi8>
  memref.store %2, %3[%1] : memref<4xi8>
  %4 = memref.atomic_rmw maxu %0, %3[%1] : (i8, memref<4xi8>) -> i8
  %5 = arith.extsi %4 : i8 to i32
  return %5 : i32
}
