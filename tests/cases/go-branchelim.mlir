// Go 1.13.10 gets both wrong on arm64, and neither without its pass branchelim.
// INPUT: 0.0 : f64, 0x7FF8000000000000 : f64
func.func @unordered(%x: f64, %y: f64) -> i16 {
  %above = arith.cmpf ugt, %x, %y : f64
  %r = arith.extsi %above : i1 to i16
  return %r : i16
}
// -----
// INPUT: 1 : i64, 0 : i64
func.func @never_two(%x: i64, %y: i64) -> i64 {
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : i64
  %bit = arith.andi %y, %one : i64
  %differs = arith.cmpi ne, %bit, %two : i64
  %r = arith.select %differs, %x, %y : i64
  return %r : i64
}
