// The x64 back end panics on a conversion of a float to an i8 or an i16.
// TARGET: cranelift/x86_64
func.func @main(%x: f32) -> i8 {
  %r = "lockstep.fptosi_sat"(%x) : (f32) -> i8
  return %r : i8
}
