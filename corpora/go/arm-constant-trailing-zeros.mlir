// TrailingZeros64 of a value that is known to be zero gives 32.
// TARGET: go/arm/5
// INPUT:
// EXPECT: 64 : i64
func.func @main() -> i64 {
  %0 = memref.alloca() : memref<4xi64>
  %1 = arith.constant 1 : index
  %2 = memref.load %0[%1] : memref<4xi64>
  %3 = math.cttz %2 : i64
  return %3 : i64
}
