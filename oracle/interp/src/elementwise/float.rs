//! Floating-point ops that IEEE 754 defines exactly. Rounding is to nearest, ties to even.

use super::definition::{ElementwiseOp, Gives, NanHandling, Role};
use crate::kernel::{Fault, Lanes, format};
use crate::signature::{FLOAT_BINARY, FLOAT_UNARY, Signature, uniform};
use lockstep_ir::{Element, Float, Words};

const TERNARY: Signature = Signature::same_type("three operands and a result of one float type", |site| {
    uniform(site, 3, 1, Element::is_float)
});

pub const OPS: &[ElementwiseOp] = &[
    ElementwiseOp::new("arith.addf", FLOAT_BINARY, &[|k| k.floats(|[x, y]| x + y)])
        .rounding()
        .vectorized()
        .monotone()
        .role(Role::Sum),
    ElementwiseOp::new("arith.subf", FLOAT_BINARY, &[|k| k.floats(|[x, y]| x - y)])
        .rounding()
        .vectorized()
        .monotone()
        .role(Role::Difference),
    ElementwiseOp::new("arith.mulf", FLOAT_BINARY, &[|k| k.floats(|[x, y]| x * y)])
        .rounding()
        .vectorized()
        .monotone()
        .role(Role::Product),
    ElementwiseOp::new("arith.divf", FLOAT_BINARY, &[|k| k.floats(|[x, y]| x / y)])
        .rounding()
        .vectorized()
        .monotone()
        .role(Role::Quotient),
    ElementwiseOp::new("arith.remf", FLOAT_BINARY, &[|k| k.floats(|[x, y]| libm::fmod(x, y))]),
    ElementwiseOp::new("math.sqrt", FLOAT_UNARY, &[|k| k.floats(|[x]| libm::sqrt(x))])
        .rounding()
        .vectorized()
        .role(Role::SquareRoot)
        .monotone(),
    ElementwiseOp::new("math.fma", TERNARY, &[fused_multiply_add]).monotone().rounding().role(Role::MultiplyAdd),
    // The value itself, but rounded for certain: no product is fused across it.
    ElementwiseOp::new("lockstep.round", FLOAT_UNARY, &[|k| k.bits(|[x]| x)])
        .monotone()
        .nan_handling(NanHandling::Moves),
    ElementwiseOp::new("arith.negf", FLOAT_UNARY, &[|k| with_sign(k, |[x], sign| x ^ sign)])
        .vectorized()
        .monotone()
        .nan_handling(NanHandling::Moves)
        .role(Role::Negation),
    ElementwiseOp::new("math.absf", FLOAT_UNARY, &[|k| with_sign(k, |[x], sign| x & !sign)])
        .vectorized()
        .monotone()
        .nan_handling(NanHandling::Moves),
    ElementwiseOp::new("math.copysign", FLOAT_BINARY, &[|k| with_sign(k, |[x, y], sign| x & !sign | y & sign)])
        .monotone()
        .nan_handling(NanHandling::Moves),
    ElementwiseOp::new("arith.minimumf", FLOAT_BINARY, &[|k| k.floats(|[x, y]| minimum(x, y))])
        .role(Role::Extremum { ignoring_nan: "arith.minnumf" })
        .vectorized()
        .monotone(),
    ElementwiseOp::new("arith.maximumf", FLOAT_BINARY, &[|k| k.floats(|[x, y]| -minimum(-x, -y))])
        .role(Role::Extremum { ignoring_nan: "arith.maxnumf" })
        .vectorized()
        .monotone(),
    ElementwiseOp::new("arith.minnumf", FLOAT_BINARY, &[|k| k.floats(|[x, y]| ignoring_nan(x, y, x < y))])
        .passing_over_nan()
        .monotone(),
    ElementwiseOp::new("arith.maxnumf", FLOAT_BINARY, &[|k| k.floats(|[x, y]| ignoring_nan(x, y, x > y))])
        .passing_over_nan()
        .monotone(),
    ElementwiseOp::new("math.ceil", FLOAT_UNARY, &[|k| k.floats(|[x]| libm::ceil(x))]).gives(Gives::Whole).monotone(),
    ElementwiseOp::new("math.floor", FLOAT_UNARY, &[|k| k.floats(|[x]| libm::floor(x))]).gives(Gives::Whole).monotone(),
    ElementwiseOp::new("math.trunc", FLOAT_UNARY, &[|k| k.floats(|[x]| libm::trunc(x))]).gives(Gives::Whole).monotone(),
    ElementwiseOp::new("math.round", FLOAT_UNARY, &[|k| k.floats(|[x]| libm::round(x))]).gives(Gives::Whole).monotone(),
    ElementwiseOp::new("math.roundeven", FLOAT_UNARY, &[|k| k.floats(|[x]| libm::roundeven(x))])
        .gives(Gives::Whole)
        .monotone(),
];

fn with_sign<const N: usize>(k: &mut Lanes, change: impl Fn([u128; N], u128) -> u128) -> Words {
    let sign = format(k.result).sign();
    // A format without -0 keeps NaN in its place, and neither has a sign to change.
    let has_one_zero = format(k.result).decode(sign).is_nan();
    k.bits(
        |operands: [u128; N]| {
            if has_one_zero && operands[0] & !sign == 0 { operands[0] } else { change(operands, sign) }
        },
    )
}

/// Unlike the basic ops, this one would round twice if an `f32` were computed as an `f64`.
fn fused_multiply_add(k: &mut Lanes) -> Words {
    match format(k.result) {
        Float::F32 => k.floats(|[x, y, z]| f64::from(libm::fmaf(x as f32, y as f32, z as f32))),
        Float::F64 => k.floats(|[x, y, z]| libm::fma(x, y, z)),
        _ => k.floats(|[x, y, z]| sum_rounded_to_odd(x * y, z)),
    }
}

/// An inexact sum has its last bit set, so that it rounds to a narrower format as the exact one does.
fn sum_rounded_to_odd(x: f64, y: f64) -> f64 {
    let sum = x + y;
    let (large, small) = if x.abs() >= y.abs() { (x, y) } else { (y, x) };
    match small - (sum - large) {
        _ if sum.to_bits() % 2 == 1 => sum,
        lost if lost > 0.0 => sum.next_up(),
        lost if lost < 0.0 => sum.next_down(),
        _ => sum,
    }
}

/// NaN wins, and -0 is less than +0.
fn minimum(x: f64, y: f64) -> f64 {
    if x.is_nan() || y.is_nan() { f64::NAN } else { std::cmp::min_by(x, y, f64::total_cmp) }
}

fn ignoring_nan(x: f64, y: f64, prefers_x: bool) -> Result<f64, Fault> {
    if x == y && x.to_bits() != y.to_bits() {
        Err(Fault::EitherZero)
    } else {
        Ok(if prefers_x || y.is_nan() { x } else { y })
    }
}
