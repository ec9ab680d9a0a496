// On power10, `ReverseBytes16` is given the type uint, so the prove pass infers a wrong range from it.
// TARGET: go/ppc64le/power10
// INPUT: -1 : i16
// EXPECT: -1 : i16
func.func @main(%0: i16) -> i16 {
  %1 = "lockstep.bswap"(%0) : (i16) -> i16
  %2 = "lockstep.add_sat_u"(%1, %1) : (i16, i16) -> i16
  return %2 : i16
}
