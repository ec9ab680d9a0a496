// A loop counter that wraps past the maximum: only two of its five values are not negative and add 5.
// Go 1.16.5 gives 25 (golang/go issue 53600); 1.26.3 is right.
// TARGET: go/amd64
// EXPECT: 10 : i64
func.func @main() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %five = arith.constant 5 : i64
  %start = arith.constant 9223372036854775806 : i64
  %max = arith.constant 9223372036854775807 : i64
  %end:3 = scf.while (%i = %start, %left = %five, %n = %zero) : (i64, i64, i64) -> (i64, i64, i64) {
    %in_range = arith.cmpi sle, %i, %max : i64
    %has_fuel = arith.cmpi ne, %left, %zero : i64
    %both = arith.andi %in_range, %has_fuel : i1
    scf.condition(%both) %i, %left, %n : i64, i64, i64
  } do {
  ^bb0(%i: i64, %left: i64, %n: i64):
    %negative = arith.cmpi slt, %i, %zero : i64
    %counted = arith.select %negative, %zero, %five : i64
    %next = arith.addi %i, %one : i64
    %fewer = arith.subi %left, %one : i64
    %more = arith.addi %n, %counted : i64
    scf.yield %next, %fewer, %more : i64, i64, i64
  }
  return %end#2 : i64
}
