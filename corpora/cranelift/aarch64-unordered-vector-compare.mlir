// The aarch64 back end panics on most unordered comparisons of vectors.
// TARGET: cranelift/aarch64
func.func @main(%x: vector<2xf64>, %y: vector<2xf64>) -> vector<2xi1> {
  %r = arith.cmpf ule, %x, %y : vector<2xf64>
  return %r : vector<2xi1>
}
