//! Whether arithmetic on floats has rounded.

use lockstep_interp::elementwise::Role;
use lockstep_ir::Float;

/// The greatest power of two that divides a finite number.
#[inline]
pub fn quantum(value: f64) -> f64 {
    let bits = value.abs().to_bits();
    match bits << 12 {
        _ if value == 0.0 => f64::INFINITY,
        0 => value.abs(),
        // Clearing the lowest bit of the fraction takes away just its worth.
        _ => value.abs() - f64::from_bits(bits & (bits - 1)),
    }
}

/// Whether an op that rounds gave `result` for these operands without doing so. One of no role takes `x` as it is.
#[inline]
pub fn is_exact(role: Role, format: Float, [x, y]: [f64; 2], result: f64) -> bool {
    let is_product =
        |a: f64, b: f64, c: f64| if format == Float::F64 { libm::fma(a, b, -c) == 0.0 } else { a * b == c };
    match role {
        Role::Sum => result - x == y && result - y == x,
        Role::Difference => result - x == -y && result + y == x,
        Role::Product => is_product(x, y, result),
        Role::Quotient => quantum(y) == y.abs() && is_product(result, y, x),
        Role::SquareRoot => is_product(result, result, x),
        // Two of its three operands do not tell.
        Role::MultiplyAdd => false,
        _ => result == x,
    }
}
