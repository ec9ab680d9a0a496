// A select by a comparison with `nnan` becomes a minimum or a maximum, which orders the zeros, though `nsz` is not set.
// TARGET: llvm/riscv64/gc
// INPUT: -0.0 : f16, 0.0 : f16
// EXPECT: 0.0 : f16
func.func @main(%0: f16, %1: f16) -> f16 {
  %2 = arith.cmpf ult, %0, %1 {fastmath = #arith.fastmath<nnan, ninf, contract>} : f16
  %3 = arith.select %2, %0, %1 : f16
  return %3 : f16
}
