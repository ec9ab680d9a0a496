// The s390x back end panics on signed saturating arithmetic with i64 lanes.
// TARGET: cranelift/s390x
func.func @main(%x: vector<2xi64>, %y: vector<2xi64>) -> vector<2xi64> {
  %r = "lockstep.add_sat_s"(%x, %y) : (vector<2xi64>, vector<2xi64>) -> vector<2xi64>
  return %r : vector<2xi64>
}
