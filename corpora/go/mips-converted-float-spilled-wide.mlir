// A narrow integer that was converted from a float stays in a float register, and is spilled as 8 bytes over its
// neighbours.
// TARGET: go/mips
// INPUT: 0.0 : f32, 0.0 : f32, 0 : i8, 0.0 : f32, 0.0 : f32
// EXPECT: 0.0 : f32, 0.0 : f32, 0.0 : f32, 0 : i8
func.func @main(%0: f32, %1: f32, %2: i8, %3: f32, %4: f32) -> (f32, f32, f32, i8) {
  %5 = arith.addf %3, %4 : f32
  %6 = arith.cmpf ule, %0, %5 : f32
  %7 = arith.fptosi %5 : f32 to i8
  %8 = math.ceil %1 : f32
  %9, %10 = scf.if %6 -> (f32, i8) {
    scf.yield %0, %2 : f32, i8
  } else {
    scf.yield %0, %7 : f32, i8
  }
  return %5, %8, %9, %10 : f32, f32, f32, i8
}
