// At -O0, a narrow compare-and-exchange extends its expected value in a register that is still in use.
// TARGET: llvm/arm/neon
// INPUT: -1 : i64, 0 : index, 0 : i64, 0 : i8
// EXPECT: -1 : i64
func.func @main(%0: i64, %1: index, %2: i64, %3: i8) -> i64 {
  %4 = arith.trunci %0 : i64 to i8
  %5 = memref.alloca() : memref<4xi8>
  %6 = "lockstep.compare_exchange"(%4, %3, %5, %1) : (i8, i8, memref<4xi8>, index) -> i8
  %7 = arith.addi %2, %0 : i64
  return %7 : i64
}
