// An extension is dropped because the value was reloaded, though that happened on only one of the paths to it.
// TARGET: go/riscv64/rva20u64
// INPUT: false, false, -1 : i32, 0 : i32
// EXPECT: 1 : i32, 0 : i32
func.func private @nothing() {
  return
}
func.func @main(%0: i1, %1: i1, %2: i32, %3: i32) -> (i32, i32) {
  %4 = scf.if %0 -> (i32) {
    func.call @nothing() : () -> ()
    %5 = arith.addi %2, %2 : i32
    scf.yield %5 : i32
  } else {
    scf.while () : () -> () {
      scf.condition(%1)
    } do {
      scf.yield
    }
    scf.yield %3 : i32
  }
  %6 = math.absi %2 : i32
  return %6, %4 : i32, i32
}
