// Erfc is more than 4 ULP out in its tail.
// TARGET: go/s390x
// INPUT: 12.330793245811446 : f64
// EXPECT: 4.218998765570454e-68 : f64
func.func @main(%0: f64) -> f64 {
  %1 = math.erfc %0 : f64
  return %1 : f64
}
