// Found on go/riscv64/rva22u64, version 1.26.3: mismatch.
// TARGET: go/riscv64/rva22u64
// INPUT: -2 : i16, #complex.number<:f32 -9.692338e-31, 16777215.0>, 1 : i16, 0 : i16, 11 : i16, 0.0 : f32, -1 : i16, 1 : i16
// EXPECT: 11 : i16
func.func private @f1(%0: memref<4xcomplex<f32>>, %1: f32, %2: f32, %3: f32, %4: complex<f32>, %5: i16) {
  return
}
func.func @main(%0: i16, %1: complex<f32>, %2: i16, %3: i16, %4: i16, %5: f32, %6: i16, %7: i16) -> i16 {
  %8 = memref.alloca() : memref<4xcomplex<f32>>
  %9 = arith.addi %2, %0 : i16
  %10 = arith.constant -1 : i16
  %11 = arith.shrsi %9, %10 : i16
  %12 = arith.constant -1 : i16
  %13 = arith.shli %11, %12 : i16
  func.call @f1(%8, %5, %5, %5, %1, %13) : (memref<4xcomplex<f32>>, f32, f32, f32, complex<f32>, i16) -> ()
  %14 = scf.for %15 = %6 to %11 step %7 iter_args(%16 = %4) -> (i16) : i16 {
    scf.yield %3 : i16
  }
  return %14 : i16
}
