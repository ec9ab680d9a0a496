// A doubled int16, shifted right by 16 or more, is folded to 0.
// TARGET: go/loong64
// INPUT: -1 : i16
// EXPECT: -1 : i16
func.func @main(%0: i16) -> i16 {
  %1 = arith.addi %0, %0 : i16
  %2 = arith.constant -1 : i16
  %3 = arith.shrsi %1, %2 : i16
  return %3 : i16
}
