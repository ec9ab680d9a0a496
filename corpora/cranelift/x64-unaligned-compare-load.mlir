// Without AVX, a comparison with a vector that is loaded from an unaligned address faults.
// TARGET: cranelift/x86_64/v2
// INPUT: 0 : index, dense<0.0> : vector<2xf64>
// INPUT: 1 : index, dense<0.0> : vector<2xf64>
func.func @main(%at: index, %x: vector<2xf64>) -> vector<2xi1> {
  %cells = memref.alloca() : memref<4xf64>
  %loaded = vector.load %cells[%at] : memref<4xf64>, vector<2xf64>
  %r = arith.cmpf ole, %x, %loaded : vector<2xf64>
  return %r : vector<2xi1>
}
