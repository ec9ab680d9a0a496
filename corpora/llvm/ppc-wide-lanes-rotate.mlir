// A rotation of a vector of two i128 by more than 64 rotates by 64 less.
// TARGET: llvm/ppc64le/pwr9
// INPUT: dense<1> : vector<2xi128>
// EXPECT: dense<79228162514264337593543950336> : vector<2xi128>
func.func @main(%0: vector<2xi128>) -> vector<2xi128> {
  %1 = arith.constant 96 : i32
  %2 = "lockstep.rotl"(%0, %1) : (vector<2xi128>, i32) -> vector<2xi128>
  return %2 : vector<2xi128>
}
