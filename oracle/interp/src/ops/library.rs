//! Functions that compilers take from a math library, and so only approximate. The `libm` crate gives the same bits on
//! every host.

use super::OpDef;
use super::signature::{FLOAT_BINARY, FLOAT_UNARY};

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
    unary!("math.acosh", libm::acosh),
    unary!("math.atanh", libm::atanh),
    unary!("math.erf", libm::erf).monotone(),
    unary!("math.erfc", libm::erfc).monotone(),
];
