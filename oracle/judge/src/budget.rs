//! How far a library function may be off, by the contract's budget and the form of error that the op declares.

use lockstep_interp::contract::Budget;
use lockstep_interp::domain::KernelCall;
use lockstep_interp::elementwise::{ExtraError, format};
use lockstep_ir::Float;

/// The most that any budget allows in a format narrower than `f32`, whose functions are computed in `f32`.
const NARROW_ULPS: u32 = 2;

/// The reference's own error. It computes in `f64`, so in any other format it gives the nearest number.
pub fn own_ulps(format: Float) -> u32 {
    u32::from(format == Float::F64)
}

/// The error that is in proportion to the result, in units in its last place.
pub fn ulps(budget: Budget, format: Float) -> u32 {
    if format.width() < 32 { budget.ulps.min(NARROW_ULPS) } else { budget.ulps.max(own_ulps(format)) }
}

/// How far the result `y` may be off beside that, for a first operand of the magnitude `x`.
pub fn absolute_error(call: &KernelCall, x: f64, y: f64) -> f64 {
    match call.op.accuracy.map(|accuracy| accuracy.extra) {
        Some(ExtraError::Angle { slope }) => slope(y) * x.min(1.0) * f64::EPSILON * f64::from(call.contract.angle_ulps),
        Some(ExtraError::Cancellation { applies }) if applies(x) => {
            f64::from(call.budget().ulps) * libm::ldexp(1.0, -(format(call.result).fraction_bits().max(23) as i32))
        }
        Some(ExtraError::Asymptote) if y < call.contract.logistic_cutoff => y * y,
        _ => 0.0,
    }
}

/// How far each part of a complex result may be off, given the larger part of each operand and of the result.
pub fn complex_error(call: &KernelCall, operands: &[f64], result: f64) -> f64 {
    let more_budgets = match call.op.accuracy.map(|accuracy| accuracy.extra) {
        Some(ExtraError::Magnified { budgets }) => budgets(operands, result),
        _ => 0.0,
    };
    result * (f64::from(call.budget().ulps) * (1.0 + more_budgets) * 2.0 * format(call.result).unit_roundoff())
}

/// Whether the op chooses among formulas by its operands, so that it may take a subnormal one for zero in the choice alone.
pub fn tells_cases_apart(call: &KernelCall, operands: usize) -> bool {
    call.op.tests_for_zero || call.op.accuracy.is_some() && (operands > 1 || call.result.is_complex())
}
