// The upper half of a product with a vector that folds to 1 is replaced by another value of the same block.
// TARGET: llvm/aarch64/v8.6
// INPUT: 0 : i8, dense<0> : vector<4xi32>, 0 : i128, 0 : i32, dense<true> : vector<16xi1>, false, dense<1> : vector<4xi32>, dense<0> : vector<8xi16>, dense<false> : vector<4xi1>, 0 : i8
// EXPECT: dense<false> : vector<4xi1>, dense<false> : vector<4xi1>, 0 : i8, 0 : i32, 0 : i8, dense<true> : vector<16xi1>, false, dense<0> : vector<4xi32>, dense<0> : vector<8xi16>, 0 : i128
func.func @main(%0: i8, %1: vector<4xi32>, %2: i128, %3: i32, %4: vector<16xi1>, %5: i1, %6: vector<4xi32>, %7: vector<8xi16>, %8: vector<4xi1>, %9: i8) -> (vector<4xi1>, vector<4xi1>, i8, i32, i8, vector<16xi1>, i1, vector<4xi32>, vector<8xi16>, i128) {
  %10, %11 = "lockstep.sub_overflow_u"(%8, %8) : (vector<4xi1>, vector<4xi1>) -> (vector<4xi1>, vector<4xi1>)
  %12 = arith.ceildivui %6, %6 : vector<4xi32>
  %13 = "lockstep.mulhi_u"(%12, %1) : (vector<4xi32>, vector<4xi32>) -> vector<4xi32>
  return %10, %11, %9, %3, %0, %4, %5, %13, %7, %2 : vector<4xi1>, vector<4xi1>, i8, i32, i8, vector<16xi1>, i1, vector<4xi32>, vector<8xi16>, i128
}
