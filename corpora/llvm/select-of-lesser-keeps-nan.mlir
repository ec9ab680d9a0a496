// A select of the lesser of a vector and a constant becomes a minimum, which gives NaN for a signalling one.
// TARGET: llvm/ppc64le/pwr8
// INPUT: dense<0xFF800001> : vector<8xf32>
// EXPECT: dense<0.0> : vector<8xf32>
func.func @main(%0: vector<8xf32>) -> vector<8xf32> {
  %1 = arith.constant dense<0.0> : vector<8xf32>
  %2 = arith.cmpf olt, %0, %1 : vector<8xf32>
  %3 = arith.select %2, %0, %1 : vector<8xi1>, vector<8xf32>
  return %3 : vector<8xf32>
}
