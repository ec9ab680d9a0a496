// A swizzle by a splatted byte reads the bits above that byte, and gives 0.
// TARGET: cranelift/riscv64
// INPUT: dense<1> : vector<16xi8>, -128 : i8, -128 : i8
// EXPECT: dense<1> : vector<16xi8>
func.func @main(%0: vector<16xi8>, %1: i8, %2: i8) -> vector<16xi8> {
  %3 = arith.addi %1, %2 : i8
  %4 = vector.broadcast %3 : i8 to vector<16xi8>
  %5 = "lockstep.swizzle"(%0, %4) : (vector<16xi8>, vector<16xi8>) -> vector<16xi8>
  return %5 : vector<16xi8>
}
