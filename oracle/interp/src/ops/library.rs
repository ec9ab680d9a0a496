//! Functions that compilers take from a math library, and so only approximate. The `libm` crate gives the same bits on
//! every host.

use super::OpDef;
use super::signature::{FLOAT_BINARY, FLOAT_UNARY, Signature};
use lockstep_ir::{Float, Type};

const SCALES: Signature = Signature::generic("f64 and i16, giving f64", |site| {
    site.operands == [&Type::float(Float::F64), &Type::int(16)] && site.results == &site.operands[..1]
});

const MEASURES: Signature = Signature::generic("f64, giving i32", |site| {
    site.operands == [&Type::float(Float::F64)] && site.results == [&Type::int(32)]
});

macro_rules! unary {
    ($name:literal, $function:expr) => {
        OpDef::new($name, FLOAT_UNARY, &[|k| k.floats(|[x]| $function(x))]).approximate()
    };
}

macro_rules! binary {
    ($name:literal, $function:expr) => {
        OpDef::new($name, FLOAT_BINARY, &[|k| k.floats(|[x, y]| $function(x, y))]).approximate()
    };
}

pub const OPS: &[OpDef] = &[
    unary!("math.exp", libm::exp).monotone(),
    unary!("math.exp2", libm::exp2).monotone(),
    unary!("math.expm1", libm::expm1).monotone(),
    unary!("math.log", libm::log).monotone(),
    unary!("math.log2", libm::log2).monotone(),
    unary!("math.log10", libm::log10).monotone(),
    unary!("math.log1p", libm::log1p),
    binary!("math.powf", libm::pow),
    unary!("math.cbrt", libm::cbrt).monotone(),
    unary!("math.rsqrt", |x| 1.0 / libm::sqrt(x)).monotone(),
    binary!("lockstep.hypot", libm::hypot).monotone(),
    unary!("math.sin", libm::sin),
    unary!("math.cos", libm::cos),
    unary!("math.tan", libm::tan),
    unary!("math.asin", libm::asin),
    unary!("math.acos", libm::acos),
    unary!("math.atan", libm::atan).monotone(),
    binary!("math.atan2", libm::atan2),
    unary!("math.sinh", libm::sinh).monotone(),
    unary!("math.cosh", libm::cosh).monotone(),
    unary!("math.tanh", libm::tanh).monotone(),
    unary!("math.asinh", libm::asinh).monotone(),
    // `libm::acosh` gives numbers for some negative operands.
    unary!("math.acosh", |x| if x < 1.0 { f64::NAN } else { libm::acosh(x) }),
    unary!("math.atanh", libm::atanh),
    unary!("math.erf", libm::erf).monotone(),
    unary!("math.erfc", libm::erfc).monotone(),
    unary!("lockstep.gamma", libm::tgamma),
    // These have exact results, and so no budget.
    OpDef::new("lockstep.remainder", FLOAT_BINARY, &[|k| k.floats(|[x, y]| libm::remainder(x, y))]),
    OpDef::new("lockstep.dim", FLOAT_BINARY, &[|k| k.floats(|[x, y]| if x - y <= 0.0 { 0.0 } else { x - y })]),
    OpDef::new("lockstep.logb", FLOAT_UNARY, &[|k| k.floats(|[x]| exponent(x))]),
    OpDef::new("lockstep.ilogb", MEASURES, &[|k| k.bits(|[x]| whole_exponent(Float::F64.decode(x)) as u128)]),
    OpDef::new("lockstep.significand", FLOAT_UNARY, &[|k| k.floats(|[x]| libm::frexp(x).0)]),
    OpDef::new("lockstep.fraction", FLOAT_UNARY, &[|k| k.floats(|[x]| libm::copysign(x - libm::trunc(x), x))]),
    OpDef::new("lockstep.ldexp", SCALES, &[|k| k.bits(|[x, n]| libm::ldexp(Float::F64.decode(x), (n as i16).into()))]),
    // As `minimumf` and `maximumf`, except that the extreme infinity wins over NaN.
    OpDef::new("lockstep.least", FLOAT_BINARY, &[|k| k.floats(|[x, y]| least(x, y))]),
    OpDef::new("lockstep.greatest", FLOAT_BINARY, &[|k| k.floats(|[x, y]| -least(-x, -y))]),
];

/// How far the result `y` of a trigonometric function of `x` moves when the angle, once reduced to a few radians, is
/// off by this many units in its last place. Zero for other functions.
pub fn angle_error(name: &str, x: f64, y: f64, ulps: u32) -> f64 {
    let slope = match name {
        "math.sin" | "math.cos" => 1.0,
        "math.tan" => 1.0 + y * y,
        _ => 0.0,
    };
    slope * x.abs().min(1.0) * f64::EPSILON * f64::from(ulps)
}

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
