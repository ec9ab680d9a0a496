// The x64 and riscv64 back ends panic on a conversion of a float to an i128.
// TARGET: cranelift/x86_64 cranelift/riscv64
func.func @main(%x: f64) -> i128 {
  %r = arith.fptosi %x : f64 to i128
  return %r : i128
}
