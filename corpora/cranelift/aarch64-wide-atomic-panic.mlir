// Lowering a function with an atomic op on i128 panics.
// TARGET: cranelift/aarch64/v8.6
// INPUT: 0 : i128, 0 : index
// EXPECT: 0 : i128
func.func @main(%0: i128, %1: index) -> i128 {
  %2 = memref.alloca() : memref<4xi128>
  %3 = memref.atomic_rmw minu %0, %2[%1] : (i128, memref<4xi128>) -> i128
  return %3 : i128
}
