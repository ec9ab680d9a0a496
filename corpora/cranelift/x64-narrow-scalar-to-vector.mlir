// Found on cranelift/x86_64/v3, version 0.135.11: crash.
// TARGET: cranelift/x86_64/v3
// INPUT: 0 : i8
// EXPECT: dense<0> : vector<16xi8>
func.func @main(%0: i8) -> vector<16xi8> {
  %1 = arith.constant dense<0> : vector<16xi8>
  %2 = vector.insert %0, %1 [0] : i8 into vector<16xi8>
  return %2 : vector<16xi8>
}
