// A result that is too long for the registers goes through memory, where lanes that are no whole bytes are written packed
// and read unpacked.
// TARGET: llvm/x86_64/v1 llvm/aarch64/v8.0 llvm/s390x/z14
// INPUT: dense<1> : vector<12xi12>
// EXPECT: dense<2> : vector<12xi12>
func.func private @twice(%x: vector<12xi12>) -> vector<12xi12> {
  %r = arith.addi %x, %x : vector<12xi12>
  return %r : vector<12xi12>
}
func.func @main(%x: vector<12xi12>) -> vector<12xi12> {
  %r = func.call @twice(%x) : (vector<12xi12>) -> vector<12xi12>
  return %r : vector<12xi12>
}
// -----
// TARGET: llvm/x86_64/v1 llvm/s390x/z14
// INPUT:
// EXPECT: dense<[93, 2046, 909, -1978, -13, -3, 0, -2048, 2, -2048, 1, 15]> : vector<12xi12>
func.func private @f2() -> vector<12xi12> {
  %0 = arith.constant dense<[93, 2046, 909, -1978, -13, -3, 0, -2048, 2, -2048, 1, 15]> : vector<12xi12>
  return %0 : vector<12xi12>
}
func.func @main() -> vector<12xi12> {
  %0 = func.call @f2() : () -> vector<12xi12>
  return %0 : vector<12xi12>
}
