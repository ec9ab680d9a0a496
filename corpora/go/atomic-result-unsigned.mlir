// The intrinsics for sync/atomic give their result an unsigned type, so a shift by a negative one does not panic.
// TARGET: go/amd64
// INPUT: 0 : i64, 0 : i64, -1 : i64, 0 : index
// EXPECT: trap negative-shift
func.func @main(%0: i64, %1: i64, %2: i64, %3: index) -> i64 {
  %4 = memref.alloca() : memref<4xi64>
  memref.store %2, %4[%3] : memref<4xi64>
  %5 = memref.atomic_rmw assign %1, %4[%3] : (i64, memref<4xi64>) -> i64
  %6 = "lockstep.shr_s"(%0, %5) {signed_count} : (i64, i64) -> i64
  return %6 : i64
}
