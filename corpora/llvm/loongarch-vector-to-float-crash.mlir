// Without vectors, a conversion of four i64 to floats crashes instruction selection.
// TARGET: llvm/loongarch64/base
// INPUT: dense<0> : vector<4xi64>
// EXPECT: dense<0.0> : vector<4xf32>
func.func @main(%0: vector<4xi64>) -> vector<4xf32> {
  %1 = arith.sitofp %0 : vector<4xi64> to vector<4xf32>
  return %1 : vector<4xf32>
}
