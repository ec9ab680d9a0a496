; TARGET: llvm/x86_64
define i32 @rotate(i32 %x, i32 %count) {
  %n = and i32 %count, 31
  %negated = sub i32 0, %count
  %m = and i32 %negated, 31
  %high = shl i32 %x, %n
  %low = lshr i32 %x, %m
  %r = or i32 %high, %low
  ret i32 %r
}
