// A negation is moved through a narrowing and a widening without `contract`. They take the flags of the difference that
// follows, and cancel.
// TARGET: llvm/x86_64/v3
// INPUT: 5.14e-322 : f64, 0.0 : f64
// EXPECT: 0.0 : f64
func.func @main(%0: f64, %1: f64) -> f64 {
  %2 = arith.negf %0 : f64
  %3 = arith.truncf %2 : f64 to f32
  %4 = arith.extf %3 : f32 to f64
  %5 = arith.subf %1, %4 {fastmath = #arith.fastmath<nnan, ninf, contract>} : f64
  return %5 : f64
}
