// Euclid's algorithm. Rows leave the loop at different times, and one that has left must not divide by zero.
// INPUT: 1071 : i32, 462 : i32
// EXPECT: 21 : i32
// INPUT: 7 : i32, 0 : i32
// EXPECT: 7 : i32
func.func @main(%x: i32, %y: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %end:2 = scf.while (%a = %x, %b = %y) : (i32, i32) -> (i32, i32) {
    %more = arith.cmpi ne, %b, %zero : i32
    scf.condition(%more) %a, %b : i32, i32
  } do {
  ^bb0(%a: i32, %b: i32):
    %rest = arith.remui %a, %b : i32
    scf.yield %b, %rest : i32, i32
  }
  return %end#0 : i32
}

// -----

// Recursion.
// INPUT: 0 : i128
// EXPECT: 1 : i128
// INPUT: 30 : i128
// EXPECT: 265252859812191058636308480000000 : i128
func.func @main(%n: i128) -> i128 {
  %one = arith.constant 1 : i128
  %ends = arith.cmpi sle, %n, %one : i128
  %r = scf.if %ends -> (i128) {
    scf.yield %one : i128
  } else {
    %less = arith.subi %n, %one : i128
    %rest = func.call @main(%less) : (i128) -> i128
    %product = arith.muli %n, %rest : i128
    scf.yield %product : i128
  }
  return %r : i128
}

// -----

// A callee writes its caller's memory, which starts as zero and ends at its fourth cell.
// INPUT: 2 : index
// EXPECT: dense<[0, 1, 0, 0]> : vector<4xi32>
// INPUT: 4 : index
// EXPECT: dense<[0, 1, 2, 3]> : vector<4xi32>
// INPUT: 5 : index
// EXPECT: trap out-of-bounds
func.func private @fill(%cells: memref<4xi32>, %count: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.for %i = %zero to %count step %one {
    %value = arith.index_cast %i : index to i32
    memref.store %value, %cells[%i] : memref<4xi32>
  }
  return
}
func.func @main(%count: index) -> vector<4xi32> {
  %zero = arith.constant 0 : index
  %cells = memref.alloca() : memref<4xi32>
  func.call @fill(%cells, %count) : (memref<4xi32>, index) -> ()
  %r = vector.load %cells[%zero] : memref<4xi32>, vector<4xi32>
  return %r : vector<4xi32>
}

// -----

// Conversions of i128 round once, and saturate at the right place.
// INPUT: 0x40000040000000000000000000000001 : i128, 0x47E0000000000000 : f64
// EXPECT: 0x7E800001 : f32, 0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF : i128, 0x80000000000000000000000000000000 : i128
func.func @main(%x: i128, %f: f64) -> (f32, i128, i128) {
  %a = arith.sitofp %x : i128 to f32
  %b = lockstep.fptosi_sat %f : f64 to i128
  %c = arith.fptoui %f : f64 to i128
  return %a, %b, %c : f32, i128, i128
}

// -----

// The order of P-256's generator gives the point at infinity, and one more gives the generator (FIPS 186-4, D.1.2.3).
// INPUT: dense<[0xF3B9CAC2FC632551, 0xBCE6FAADA7179E84, -1, 0xFFFFFFFF00000000]> : vector<4xi64>
// EXPECT: 0 : i64
// INPUT: dense<[0xF3B9CAC2FC632552, 0xBCE6FAADA7179E84, -1, 0xFFFFFFFF00000000]> : vector<4xi64>
// EXPECT: 0xF4A13945D898C296 : i64
func.func @main(%k: vector<4xi64>) -> i64 {
  %point = "lockstep.p256_base_mul"(%k) : (vector<4xi64>) -> vector<8xi64>
  %r = vector.extract %point[0] : i64 from vector<8xi64>
  return %r : i64
}

// -----

// INPUT: -8192.0 : f64, #complex.number<:f64 1.0, 2.0>, #complex.number<:f64 3.0, 4.0>
// EXPECT: 0x7FF8000000000000 : f64, #complex.number<:f64 -5.0, 10.0>, #complex.number<:f64 0.44, 0.08>
func.func @main(%x: f64, %z: complex<f64>, %w: complex<f64>) -> (f64, complex<f64>, complex<f64>) {
  %a = math.acosh %x : f64
  %b = complex.mul %z, %w : complex<f64>
  %c = complex.div %z, %w : complex<f64>
  return %a, %b, %c : f64, complex<f64>, complex<f64>
}

// -----

// INPUT: 10.0 : f64
// EXPECT: 3 : i32
// INPUT: 5.0e-324 : f64
// EXPECT: -1074 : i32
// INPUT: 0.0 : f64
// EXPECT: -2147483648 : i32
// INPUT: 0x7FF8000000000000 : f64
// EXPECT: 2147483647 : i32
func.func @main(%x: f64) -> i32 {
  %r = "lockstep.ilogb"(%x) : (f64) -> i32
  return %r : i32
}
