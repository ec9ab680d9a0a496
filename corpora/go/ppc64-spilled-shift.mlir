// An int32 shift that is kept across a call and then read as unsigned comes back sign-extended.
// TARGET: go/ppc64/power10
// INPUT: -1 : i32
// EXPECT: 4294967294 : i64
func.func @main(%0: i32) -> i64 {
  %1 = arith.constant 1 : i32
  %2 = arith.shli %0, %1 : i32
  func.call @main_pause(%2) : (i32) -> ()
  %3 = arith.extui %2 : i32 to i64
  return %3 : i64
}
func.func private @main_pause(%0: i32) {
  return
}
