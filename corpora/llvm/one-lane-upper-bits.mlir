// A vector of one narrow integer is computed in a whole register, without regard to its upper bits.
// TARGET: llvm/riscv64/gc
// INPUT: dense<-1> : vector<1xi16>, 1 : i16
// EXPECT: dense<32767> : vector<1xi16>
func.func @main(%0: vector<1xi16>, %1: i16) -> vector<1xi16> {
  %2 = "lockstep.shr_u"(%0, %1) : (vector<1xi16>, i16) -> vector<1xi16>
  return %2 : vector<1xi16>
}
// -----
// TARGET: llvm/riscv64/gc
// INPUT: dense<1> : vector<1xi32>, dense<0> : vector<1xi32>, dense<-2147483648> : vector<1xi32>, false
// EXPECT: dense<-1073741824> : vector<1xi32>
func.func private @f0() {
  return
}
func.func @main(%0: vector<1xi32>, %1: vector<1xi32>, %2: vector<1xi32>, %3: i1) -> vector<1xi32> {
  %4 = scf.if %3 -> (vector<1xi32>) {
    scf.yield %1 : vector<1xi32>
  } else {
    scf.yield %2 : vector<1xi32>
  }
  %5 = "lockstep.neg"(%4) : (vector<1xi32>) -> vector<1xi32>
  %6 = arith.shrsi %5, %0 : vector<1xi32>
  %7 = scf.if %3 -> (vector<1xi32>) {
    func.call @f0() : () -> ()
    scf.yield %6 : vector<1xi32>
  } else {
    scf.yield %6 : vector<1xi32>
  }
  return %7 : vector<1xi32>
}
// -----
// TARGET: llvm/wasm32/simd128
// INPUT: false, dense<false> : vector<1xi1>, 0 : i8, dense<0> : vector<1xi8>, dense<0> : vector<1xi8>, dense<-1> : vector<1xi8>, dense<0> : vector<1xi8>, dense<0> : vector<1xi8>, 1 : i64
// EXPECT: dense<0> : vector<1xi8>, 0 : i8, dense<-1> : vector<1xi8>, dense<0> : vector<1xi8>, dense<0> : vector<1xi8>, dense<0> : vector<1xi8>, false, dense<false> : vector<1xi1>
func.func @main(%0: i1, %1: vector<1xi1>, %2: i8, %3: vector<1xi8>, %4: vector<1xi8>, %5: vector<1xi8>, %6: vector<1xi8>, %7: vector<1xi8>, %8: i64) -> (vector<1xi8>, i8, vector<1xi8>, vector<1xi8>, vector<1xi8>, vector<1xi8>, i1, vector<1xi1>) {
  %9 = "lockstep.rotl"(%5, %8) : (vector<1xi8>, i64) -> vector<1xi8>
  return %4, %2, %9, %6, %7, %3, %0, %1 : vector<1xi8>, i8, vector<1xi8>, vector<1xi8>, vector<1xi8>, vector<1xi8>, i1, vector<1xi1>
}
