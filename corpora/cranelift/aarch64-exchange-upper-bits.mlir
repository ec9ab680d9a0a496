// Without LSE, a compare-and-swap of 32 bits also compares the upper bits of the expected value.
// TARGET: cranelift/aarch64/v8.0
// INPUT: -4294967296 : i64, 1 : i32, 0 : index, 0 : index
// EXPECT: 1 : i32
func.func @main(%0: i64, %1: i32, %2: index, %3: index) -> i32 {
  %4 = memref.alloca() : memref<4xi32>
  %5 = arith.trunci %0 : i64 to i32
  %6 = "lockstep.compare_exchange"(%5, %1, %4, %2) : (i32, i32, memref<4xi32>, index) -> i32
  %7 = memref.load %4[%3] : memref<4xi32>
  return %7 : i32
}
