// A byte widened and stored big-endian on both sides of a call. Go 1.20.1 loses the second (golang/go issue 59367); 1.26.3 is right.
// TARGET: go/amd64
// INPUT: 77 : i8
// EXPECT: 77 : i8, 77 : i8
func.func private @pause() {
  return
}
func.func @main(%byte: i8) -> (i8, i8) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %eight = arith.constant 8 : i16
  %source = memref.alloca() : memref<1xi8>
  %a = memref.alloca() : memref<2xi8>
  %b = memref.alloca() : memref<2xi8>
  memref.store %byte, %source[%c0] : memref<1xi8>
  func.call @pause() : () -> ()
  %loaded = memref.load %source[%c0] : memref<1xi8>
  %wide = arith.extui %loaded : i8 to i16
  %shifted = arith.shrui %wide, %eight : i16
  %high = arith.trunci %shifted : i16 to i8
  %low = arith.trunci %wide : i16 to i8
  memref.store %high, %a[%c0] : memref<2xi8>
  memref.store %low, %a[%c1] : memref<2xi8>
  func.call @pause() : () -> ()
  memref.store %high, %b[%c0] : memref<2xi8>
  memref.store %low, %b[%c1] : memref<2xi8>
  func.call @pause() : () -> ()
  %before = memref.load %a[%c1] : memref<2xi8>
  %after = memref.load %b[%c1] : memref<2xi8>
  return %before, %after : i8, i8
}
