// One comparison tested before and after a signed division. Go 1.26.3 gives 14 (golang/go issue 81842).
// TARGET: go/ppc64le
// INPUT: 3 : i64, 100 : i64, 7 : i64
// EXPECT: 111 : i64
func.func @main(%k: i64, %n: i64, %d: i64) -> i64 {
  %first = arith.constant 0 : index
  %zero = arith.constant 0 : i64
  %ten = arith.constant 10 : i64
  %extra = arith.constant 97 : i64
  %cells = memref.alloca() : memref<1xi64>
  %divisible = arith.cmpi ne, %d, %zero : i64
  %r = scf.if %divisible -> (i64) {
    %small = arith.cmpi slt, %k, %ten : i64
    scf.if %small {
      memref.store %extra, %cells[%first] : memref<1xi64>
    }
    %quotient = arith.divsi %n, %d : i64
    %picked = scf.if %small -> (i64) {
      %stored = memref.load %cells[%first] : memref<1xi64>
      %sum = arith.addi %quotient, %stored : i64
      scf.yield %sum : i64
    } else {
      scf.yield %quotient : i64
    }
    scf.yield %picked : i64
  } else {
    scf.yield %zero : i64
  }
  return %r : i64
}
