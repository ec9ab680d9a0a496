// Without the FP16 extension, a select of half by a comparison in a loop cannot be selected.
// TARGET: llvm/aarch64/v8.0
// INPUT: 0.0 : f16, 0 : i32, 0.0 : f16
// EXPECT: 0.0 : f16
func.func @main(%0: f16, %1: i32, %2: f16) -> f16 {
  %3 = arith.constant 2147483641 : i32
  %4 = arith.constant 1 : i32
  %5 = scf.for unsigned %6 = %3 to %1 step %4 iter_args(%7 = %0) -> (f16) : i32 {
    %8 = arith.constant -50 : i32
    %9 = arith.cmpi ne, %6, %8 : i32
    %10 = arith.select %9, %0, %2 : f16
    %11 = arith.addf %7, %10 : f16
    scf.yield %11 : f16
  }
  return %0 : f16
}
