// `(x - 1) * y` becomes `fma(x, y, -y)` though only the product has `contract`, and without regard to -0 or an infinite `y`.
// TARGET: llvm/x86_64/v3
// INPUT: 0.3 : f64, 3.0 : f64
// EXPECT: -2.0999999999999996 : f64
func.func @main(%0: f64, %1: f64) -> f64 {
  %2 = arith.constant 1.0 : f64
  %3 = arith.subf %0, %2 {fastmath = #arith.fastmath<ninf>} : f64
  %4 = arith.mulf %3, %1 {fastmath = #arith.fastmath<contract>} : f64
  return %4 : f64
}
// -----
// TARGET: llvm/x86_64/v3
// INPUT: 1.0 : f64, -3.0 : f64
// EXPECT: -0.0 : f64
func.func @main(%0: f64, %1: f64) -> f64 {
  %2 = arith.constant 1.0 : f64
  %3 = arith.subf %0, %2 {fastmath = #arith.fastmath<ninf, contract>} : f64
  %4 = arith.mulf %3, %1 {fastmath = #arith.fastmath<contract>} : f64
  return %4 : f64
}
// -----
// TARGET: llvm/x86_64/v3
// INPUT: 0.0 : f64, 0x7FF0000000000000 : f64
// EXPECT: 0xFFF0000000000000 : f64
func.func @main(%0: f64, %1: f64) -> f64 {
  %2 = arith.constant 1.0 : f64
  %3 = arith.subf %0, %2 {fastmath = #arith.fastmath<ninf, contract>} : f64
  %4 = arith.mulf %3, %1 {fastmath = #arith.fastmath<contract>} : f64
  return %4 : f64
}
