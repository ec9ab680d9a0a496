//! Floating-point ops that IEEE 754 defines exactly. Rounding is to nearest, ties to even.

use super::signature::{FLOAT_BINARY, FLOAT_UNARY, Signature, uniform};
use super::{Fusion, Nature, OpDef};
use crate::kernel::{Fault, Lanes, format};
use lockstep_ir::{Element, Float, Words};

const TERNARY: Signature = Signature::same_type("three operands and a result of one float type", |site| {
    uniform(site, 3, 1, Element::is_float)
});

pub const OPS: &[OpDef] = &[
    OpDef::new("arith.addf", FLOAT_BINARY, &[|k| k.floats(|[x, y]| x + y)]).monotone().fusion(Fusion::Sum),
    OpDef::new("arith.subf", FLOAT_BINARY, &[|k| k.floats(|[x, y]| x - y)]).monotone().fusion(Fusion::Difference),
    OpDef::new("arith.mulf", FLOAT_BINARY, &[|k| k.floats(|[x, y]| x * y)]).monotone().fusion(Fusion::Product),
    OpDef::new("arith.divf", FLOAT_BINARY, &[|k| k.floats(|[x, y]| x / y)]).monotone().fusion(Fusion::Quotient),
    OpDef::new("arith.remf", FLOAT_BINARY, &[|k| k.floats(|[x, y]| libm::fmod(x, y))]),
    OpDef::new("math.sqrt", FLOAT_UNARY, &[|k| k.floats(|[x]| libm::sqrt(x))]).monotone(),
    OpDef::new("math.fma", TERNARY, &[fused_multiply_add]).monotone(),
    // The value itself, but rounded for certain: no product is fused across it.
    OpDef::new("lockstep.round", FLOAT_UNARY, &[|k| k.bits(|[x]| x)]).monotone().nature(Nature::Moves),
    OpDef::new("arith.negf", FLOAT_UNARY, &[|k| with_sign(k, |[x], sign| x ^ sign)])
        .monotone()
        .nature(Nature::Moves)
        .fusion(Fusion::Negation),
    OpDef::new("math.absf", FLOAT_UNARY, &[|k| with_sign(k, |[x], sign| x & !sign)]).monotone().nature(Nature::Moves),
    OpDef::new("math.copysign", FLOAT_BINARY, &[|k| with_sign(k, |[x, y], sign| x & !sign | y & sign)])
        .monotone()
        .nature(Nature::Moves),
    OpDef::new("arith.minimumf", FLOAT_BINARY, &[|k| k.floats(|[x, y]| minimum(x, y))]).monotone(),
    OpDef::new("arith.maximumf", FLOAT_BINARY, &[|k| k.floats(|[x, y]| -minimum(-x, -y))]).monotone(),
    OpDef::new("arith.minnumf", FLOAT_BINARY, &[|k| k.floats(|[x, y]| ignoring_nan(x, y, x < y))]).monotone(),
    OpDef::new("arith.maxnumf", FLOAT_BINARY, &[|k| k.floats(|[x, y]| ignoring_nan(x, y, x > y))]).monotone(),
    OpDef::new("math.ceil", FLOAT_UNARY, &[|k| k.floats(|[x]| libm::ceil(x))]).monotone(),
    OpDef::new("math.floor", FLOAT_UNARY, &[|k| k.floats(|[x]| libm::floor(x))]).monotone(),
    OpDef::new("math.trunc", FLOAT_UNARY, &[|k| k.floats(|[x]| libm::trunc(x))]).monotone(),
    OpDef::new("math.round", FLOAT_UNARY, &[|k| k.floats(|[x]| libm::round(x))]).monotone(),
    OpDef::new("math.roundeven", FLOAT_UNARY, &[|k| k.floats(|[x]| libm::roundeven(x))]).monotone(),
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
        _ => k.floats(|[x, y, z]| libm::fma(x, y, z)),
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
