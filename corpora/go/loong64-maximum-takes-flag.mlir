// A minimum or a maximum of floats overwrites the condition flag that an earlier comparison still needs.
// TARGET: go/loong64
// INPUT: 1.0 : f32, false, false, false, false, 0.0 : f32, 0.0 : f32, 0.0 : f32
// EXPECT: 0.0 : f32, false, false, false, false, false
func.func @main(%0: f32, %1: i1, %2: i1, %3: i1, %4: i1, %5: f32, %6: f32, %7: f32) -> (f32, i1, i1, i1, i1, i1) {
  %8 = arith.cmpf une, %0, %5 : f32
  %9 = arith.select %8, %6, %0 : f32
  %10 = "lockstep.not"(%8) : (i1) -> i1
  %11 = arith.maximumf %9, %7 : f32
  %12 = math.trunc %11 : f32
  return %12, %1, %2, %3, %10, %4 : f32, i1, i1, i1, i1, i1
}
