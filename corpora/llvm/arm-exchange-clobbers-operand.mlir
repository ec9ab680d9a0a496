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
// -----
// TARGET: llvm/arm/neon
// INPUT: 0 : i16, -1 : i16, 0 : i16, 0 : i16, 0 : index, 1 : i16
// EXPECT: 0 : i16
func.func @main(%0: i16, %1: i16, %2: i16, %3: i16, %4: index, %5: i16) -> i16 {
  %6 = memref.alloca() : memref<4xi16>
  %7, %8 = "lockstep.add_overflow_s"(%0, %1) : (i16, i16) -> (i16, i1)
  %9 = "lockstep.compare_exchange"(%7, %2, %6, %4) : (i16, i16, memref<4xi16>, index) -> i16
  %10 = arith.select %8, %5, %3 : i16
  return %10 : i16
}
