// A sign-extended value that is kept across a call as unsigned comes back zero-extended.
// TARGET: go/ppc64/power10
// INPUT: -1 : i8
// EXPECT: -1 : i64
func.func @main(%0: i8) -> i64 {
  %1 = arith.extsi %0 : i8 to i16
  func.call @main_pause(%1) : (i16) -> ()
  %2 = arith.extsi %1 : i16 to i64
  return %2 : i64
}
func.func private @main_pause(%0: i16) {
  return
}
