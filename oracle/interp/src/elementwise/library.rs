//! Functions that compilers take from a math library, and so only approximate. The `libm` crate gives the same bits on
//! every host.

use super::accuracy::{Accuracy, ExtraError};
use super::definition::{ElementwiseOp, Lowering, Monotone, Role};
use crate::signature::{FLOAT_BINARY, FLOAT_UNARY, Signature};
use lockstep_ir::{Float, Type};

const SCALES: Signature = Signature::generic("f64 and i16, giving f64", |site| {
    site.operands == [&Type::float(Float::F64), &Type::int(16)] && site.results == &site.operands[..1]
});

const MEASURES: Signature = Signature::generic("f64, giving i32", |site| {
    site.operands == [&Type::float(Float::F64)] && site.results == [&Type::int(32)]
});

macro_rules! unary {
    ($name:literal, $function:expr) => {
        ElementwiseOp::new($name, FLOAT_UNARY, &[|k| k.floats(|[x]| $function(x))]).approximate()
    };
}

macro_rules! binary {
    ($name:literal, $function:expr) => {
        ElementwiseOp::new($name, FLOAT_BINARY, &[|k| k.floats(|[x, y]| $function(x, y))]).approximate()
    };
}

const SINUSOID: Accuracy = Accuracy::with(ExtraError::Angle { slope: |_| 1.0 });
const TANGENT: Accuracy = Accuracy::with(ExtraError::Angle { slope: |y| 1.0 + y * y });

pub const OPS: &[ElementwiseOp] = &[
    unary!("math.exp", libm::exp).monotone(),
    unary!("math.exp2", libm::exp2).monotone(),
    unary!("math.expm1", libm::expm1).monotone(),
    unary!("math.log", libm::log).role(Role::Logarithm).monotone(),
    unary!("math.log2", libm::log2).monotone(),
    unary!("math.log10", libm::log10).accuracy(Accuracy { ends_in_product: true, ..Accuracy::RELATIVE }).monotone(),
    unary!("math.log1p", libm::log1p).monotone_only(Monotone::AroundUnits),
    binary!("math.powf", libm::pow).monotone_only(Monotone::LikePower).role(Role::Power).ignoring_quiet_nan(),
    unary!("math.cbrt", libm::cbrt).monotone(),
    unary!("math.rsqrt", |x| 1.0 / libm::sqrt(x)).lowering(Lowering::ReciprocalRoot).monotone(),
    binary!("lockstep.hypot", libm::hypot).ignoring_quiet_nan().monotone(),
    unary!("math.sin", libm::sin).accuracy(SINUSOID).monotone_only(Monotone::WithinQuadrant),
    unary!("math.cos", libm::cos).accuracy(SINUSOID).monotone_only(Monotone::WithinQuadrant),
    unary!("math.tan", libm::tan).accuracy(TANGENT).monotone_only(Monotone::WithinQuadrant),
    unary!("math.asin", libm::asin).monotone_only(Monotone::AroundUnits),
    unary!("math.acos", libm::acos).monotone_only(Monotone::AroundUnits),
    unary!("math.atan", libm::atan).monotone(),
    binary!("math.atan2", libm::atan2).angle().monotone_only(Monotone::AroundUnits),
    unary!("math.sinh", libm::sinh).monotone(),
    unary!("math.cosh", libm::cosh).monotone(),
    unary!("math.tanh", libm::tanh).monotone(),
    unary!("math.asinh", libm::asinh).monotone(),
    // `libm::acosh` gives numbers for some negative operands.
    unary!("math.acosh", |x| if x < 1.0 { f64::NAN } else { libm::acosh(x) }).monotone_only(Monotone::AroundUnits),
    unary!("math.atanh", libm::atanh).monotone_only(Monotone::AroundUnits),
    unary!("math.erf", libm::erf).monotone(),
    unary!("math.erfc", libm::erfc).monotone(),
    unary!("lockstep.gamma", super::gamma::gamma),
    // These have exact results, and so no budget.
    ElementwiseOp::new("lockstep.remainder", FLOAT_BINARY, &[|k| k.floats(|[x, y]| libm::remainder(x, y))]),
    ElementwiseOp::new("lockstep.dim", FLOAT_BINARY, &[|k| k.floats(|[x, y]| if x - y <= 0.0 { 0.0 } else { x - y })]),
    ElementwiseOp::new("lockstep.logb", FLOAT_UNARY, &[|k| k.floats(|[x]| exponent(x))]),
    ElementwiseOp::new("lockstep.ilogb", MEASURES, &[|k| k.bits(|[x]| whole_exponent(Float::F64.decode(x)) as u128)]),
    ElementwiseOp::new("lockstep.significand", FLOAT_UNARY, &[|k| k.floats(|[x]| libm::frexp(x).0)]),
    ElementwiseOp::new("lockstep.fraction", FLOAT_UNARY, &[|k| k.floats(|[x]| libm::copysign(x - libm::trunc(x), x))]),
    ElementwiseOp::new(
        "lockstep.ldexp",
        SCALES,
        &[|k| k.bits(|[x, n]| libm::ldexp(Float::F64.decode(x), (n as i16).into()))],
    ),
    // As `minimumf` and `maximumf`, except that the extreme infinity wins over NaN.
    ElementwiseOp::new("lockstep.least", FLOAT_BINARY, &[|k| k.floats(|[x, y]| least(x, y))]),
    ElementwiseOp::new("lockstep.greatest", FLOAT_BINARY, &[|k| k.floats(|[x, y]| -least(-x, -y))]),
];

fn exponent(x: f64) -> f64 {
    match x.abs() {
        0.0 => f64::NEG_INFINITY,
        magnitude if magnitude.is_finite() => (libm::frexp(x).1 - 1).into(),
        magnitude => magnitude,
    }
}

/// Zero has the least `i32`, and an infinity or a NaN the greatest.
fn whole_exponent(x: f64) -> i32 {
    if x.is_nan() { i32::MAX } else { exponent(x) as i32 }
}

fn least(x: f64, y: f64) -> f64 {
    if [x, y].contains(&f64::NEG_INFINITY) { f64::NEG_INFINITY } else { libm::fminimum(x, y) }
}
