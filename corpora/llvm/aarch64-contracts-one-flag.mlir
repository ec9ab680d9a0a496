// A product without `contract` is fused into a sum that has it. Both need the flag.
// TARGET: llvm/aarch64/v8.0
// INPUT: -1.0 : f64, 2.520144435369498e307 : f64, 3.0 : f64
// EXPECT: 7.560433306108494e307 : f64
func.func @main(%0: f64, %1: f64, %2: f64) -> f64 {
  %3 = arith.mulf %2, %1 : f64
  %4 = arith.addf %3, %0 {fastmath = #arith.fastmath<nsz, contract>} : f64
  return %4 : f64
}
// -----
// TARGET: llvm/aarch64/v8.6
// INPUT: 1.43e-322 : f64, 7.0e-323 : f64
// EXPECT: 0.0 : f64
func.func @main(%0: f64, %1: f64) -> f64 {
  %2 = arith.constant 2.0 : f64
  %3 = arith.divf %0, %2 : f64
  %4 = arith.subf %1, %3 {fastmath = #arith.fastmath<ninf, contract>} : f64
  return %4 : f64
}
