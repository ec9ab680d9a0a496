// Sinh of a huge negative number is +Inf.
// TARGET: go/s390x
// INPUT: -1.8446744073709556e19 : f64
// EXPECT: 0xFFF0000000000000 : f64
func.func @main(%0: f64) -> f64 {
  %1 = math.sinh %0 : f64
  return %1 : f64
}
