//! Kernels of real numbers that only tensor ops reach. They have no name in MLIR.

use super::accuracy::{Accuracy, ExtraError};
use super::definition::{ElementwiseOp, Gives, Lowering, Monotone, Role};
use super::gamma::{digamma, lgamma, polygamma, zeta};
use super::precise::{PI, precise};
use crate::kernel::{Fault, Int, Lanes, format};
use crate::signature::{FLOAT_BINARY, FLOAT_UNARY, INT_BINARY, INT_UNARY};
use libm::{erf, erfc, exp, fabs, floor, log, log1p, sqrt};
use lockstep_ir::Words;
use std::f64::consts::FRAC_2_SQRT_PI;

macro_rules! unary {
    ($name:literal, $function:expr) => {
        ElementwiseOp::internal($name, FLOAT_UNARY, &[|k| k.floats(|[x]| $function(x))]).approximate()
    };
}

const CROSSES_ZERO: Accuracy =
    Accuracy { operand_ulps: 2, ..Accuracy::with(ExtraError::Cancellation { applies: |_| true }) };

/// That of order 0 is `digamma`.
const POLYGAMMA: Accuracy =
    Accuracy { takes_order: true, extra: ExtraError::Cancellation { applies: |order| order == 0.0 }, ..CROSSES_ZERO };

pub const KERNELS: &[ElementwiseOp] = &[
    ElementwiseOp::internal("kernel.same", INT_UNARY, &[|k| k.bits(|[x]| x)]).lowering(Lowering::Cast),
    ElementwiseOp::internal("kernel.poison", INT_UNARY, &[|k| k.bits(|[_]| Err::<u128, _>(Fault::Poison))]),
    ElementwiseOp::internal("kernel.power_s", INT_BINARY, &[|k| k.ints(|[x, y]| signed_power(x, y))]),
    ElementwiseOp::internal("kernel.power_u", INT_BINARY, &[|k| k.bits(|[x, y]| power(x, y))]),
    // The floor of the rounded quotient. Unlike a division of its own, it cannot become a product with a reciprocal.
    ElementwiseOp::internal("kernel.floor_div", FLOAT_BINARY, &[floor_quotient])
        .gives(Gives::Whole)
        .role(Role::FlooredQuotient)
        .lowering(Lowering::FlooredQuotient)
        .monotone(),
    ElementwiseOp::internal("kernel.next_after", FLOAT_BINARY, &[next_after]).testing_for_zero(),
    ElementwiseOp::internal("kernel.reduce_precision", FLOAT_UNARY, &[reduce_precision]).monotone(),
    unary!("kernel.logistic", |x: f64| if x < 0.0 { exp(x) / (1.0 + exp(x)) } else { 1.0 / (1.0 + exp(-x)) })
        .accuracy(Accuracy::with(ExtraError::Asymptote))
        .lowering(Lowering::Logistic)
        .monotone(),
    unary!("kernel.softplus", |x: f64| log1p(exp(-fabs(x))) + if x > 0.0 { x } else { 0.0 }).monotone(),
    unary!("kernel.lgamma", lgamma).accuracy(CROSSES_ZERO),
    unary!("kernel.digamma", digamma).accuracy(CROSSES_ZERO),
    unary!("kernel.erf_inv", inverse_erf).monotone_only(Monotone::AroundUnits),
    unary!("kernel.bessel_i0e", |x| scaled_bessel(0.0, fabs(x))),
    unary!("kernel.bessel_i1e", |x| libm::copysign(scaled_bessel(1.0, fabs(x)), x)),
    ElementwiseOp::internal("kernel.zeta", FLOAT_BINARY, &[|k| k.floats(|[s, q]| zeta(s, q))]).approximate(),
    ElementwiseOp::internal("kernel.polygamma", FLOAT_BINARY, &[|k| k.floats(|[n, x]| polygamma(n, x))])
        .accuracy(POLYGAMMA),
];

fn power(base: u128, exponent: u128) -> u128 {
    let bits = (0..u128::BITS - exponent.leading_zeros()).rev();
    bits.fold(1, |result, bit| {
        result.wrapping_mul(result).wrapping_mul(if exponent >> bit & 1 == 1 { base } else { 1 })
    })
}

/// A negative power is cut towards zero, as a quotient is. Zero has none.
fn signed_power(x: Int, y: Int) -> Result<u128, Fault> {
    match x.signed() {
        0 if y.signed() < 0 => Err(Fault::Open),
        ..=-2 | 2.. if y.signed() < 0 => Ok(0),
        _ => Ok(power(x.bits, y.bits)),
    }
}

fn floor_quotient(k: &mut Lanes) -> Words {
    let format = format(k.result);
    k.floats(|[x, y]| floor(format.round(x / y)))
}

fn next_after(k: &mut Lanes) -> Words {
    let format = format(k.result);
    k.bits(|[x, towards]| match format.decode(x).partial_cmp(&format.decode(towards)) {
        None => format.encode(f64::NAN),
        Some(std::cmp::Ordering::Equal) => towards,
        Some(_) if format.decode(x) == 0.0 => towards & format.sign() | 1,
        Some(side) => format.at_rank(format.rank(x) - side as i128),
    })
}

/// Rounds the fraction, ties to even, and then overflows or flushes to zero what a narrower exponent cannot hold.
fn reduce_precision(k: &mut Lanes) -> Words {
    let format = format(k.result);
    let bits = |name| k.attributes.int(name).unwrap_or_default().clamp(0, 64) as u32;
    let dropped = format.fraction_bits().saturating_sub(bits("mantissa_bits"));
    let max_exponent = (1 << (bits("exponent_bits").clamp(1, 12) - 1)) - 1;
    let is_narrower = bits("exponent_bits") < format.width() - 1 - format.fraction_bits();
    k.bits(|[x]| {
        let half = (1_u128 << dropped) >> 1;
        let rounded = if dropped == 0 { x } else { (x + half - 1 + (x >> dropped & 1)) >> dropped << dropped };
        match format.decode(rounded) {
            // Without a fraction there is no NaN, only infinity.
            _ if format.decode(x).is_nan() && bits("mantissa_bits") == 0 => {
                x & format.sign() | format.encode(f64::INFINITY)
            }
            _ if format.decode(x).is_nan() => x,
            value if is_narrower && fabs(value) >= libm::ldexp(2.0, max_exponent) => {
                format.encode(value * f64::INFINITY)
            }
            value if is_narrower && fabs(value) < libm::ldexp(2.0, -max_exponent) => x & format.sign(),
            _ => rounded,
        }
    })
}

/// Newton's method, on `log(erfc)` in the tails where `erf` is flat.
fn inverse_erf(y: f64) -> f64 {
    let size = fabs(y);
    let slope = |x: f64| FRAC_2_SQRT_PI * exp(-x * x);
    let step = |x: f64, _| {
        if size < 0.5 { x - (erf(x) - size) / slope(x) } else { x + log(erfc(x) / (1.0 - size)) * erfc(x) / slope(x) }
    };
    let start = if size < 0.5 { size } else { sqrt(-log(1.0 - size)) };
    libm::copysign(if start.is_finite() { (0..8).fold(start, step) } else { start }, y)
}

/// `exp(-x)` times the modified Bessel function of the first kind, by its power series or its asymptotic one.
fn scaled_bessel(order: f64, x: f64) -> f64 {
    if x < 25.0 {
        let square = precise(x) * x;
        let series = (1..50).map(f64::from).rfold(precise(1.0), |sum, n| sum * square / (4.0 * n * (n + order)) + 1.0);
        (precise(-x).exp() * series * if order == 0.0 { 1.0 } else { x / 2.0 }).nearest
    } else {
        let ratio = |n: f64| ((2.0 * n - 1.0) * (2.0 * n - 1.0) - 4.0 * order) / (8.0 * n) / x;
        let series = (1..25).map(f64::from).rfold(0.0, |sum, n| ratio(n) * (1.0 + sum));
        ((precise(series) + 1.0) / ((PI * 2.0).sqrt() * precise(x).sqrt())).nearest
    }
}
