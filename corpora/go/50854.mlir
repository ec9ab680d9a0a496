// A branch on a comparison with a negated minimum. Go 1.16.5 gives 0 (golang/go issue 50854); 1.26.3 is right.
// TARGET: go/arm64
// INPUT: 5 : i32, -2147483648 : i32, 100 : i32
// EXPECT: 1 : i32
func.func @main(%v: i32, %low: i32, %high: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %negated = "lockstep.neg"(%low) : (i32) -> i32
  %above = arith.cmpi sle, %negated, %v : i32
  %below = arith.cmpi sle, %v, %high : i32
  %within = arith.andi %above, %below : i1
  %r = scf.if %within -> (i32) {
    scf.yield %one : i32
  } else {
    scf.yield %zero : i32
  }
  return %r : i32
}
