// A comparison with a folded load feeds a borrow beside a wide division, and the compiler fails when it has to move it.
// TARGET: go/amd64/v2
// INPUT: 0 : i64, 0 : i64, 0 : i64, false, 0 : i16, 0 : i64
// EXPECT: trap divide-by-zero
func.func @main(%0: i64, %1: i64, %2: i64, %3: i1, %4: i16, %5: i64) -> (i64, i64, i64, i1, i1, i16) {
  %6, %7 = "lockstep.div_wide"(%0, %1, %1) : (i64, i64, i64) -> (i64, i64)
  %8 = arith.cmpi ult, %2, %1 : i64
  %9, %10 = "lockstep.sub_borrow"(%5, %5, %8) : (i64, i64, i1) -> (i64, i1)
  return %6, %7, %9, %10, %3, %4 : i64, i64, i64, i1, i1, i16
}
