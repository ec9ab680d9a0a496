// The compiler panics on int64(int32(x<<40) >> 4).
// TARGET: go/arm64
func.func @main(%x: i64) -> i64 {
  %forty = arith.constant 40 : i64
  %four = arith.constant 4 : i32
  %left = arith.shli %x, %forty : i64
  %narrow = arith.trunci %left : i64 to i32
  %right = arith.shrsi %narrow, %four : i32
  %r = arith.extsi %right : i32 to i64
  return %r : i64
}
