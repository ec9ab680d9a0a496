//! Complex products and quotients. They have a budget, since every library has its own formula for them.

use super::definition::ElementwiseOp;
use super::precise::precise;
use crate::kernel::{Fault, Lanes, format};
use crate::signature::COMPLEX_BINARY;
use lockstep_ir::{Float, Words};

pub const OPS: &[ElementwiseOp] = &[
    ElementwiseOp::new("complex.mul", COMPLEX_BINARY, &[|k| by_formula(k, product, |sizes| sizes.contains(&0.0))])
        .distributing()
        .approximate(),
    ElementwiseOp::new("complex.div", COMPLEX_BINARY, &[|k| by_formula(k, quotient, |_| false)])
        .dividing()
        .approximate(),
];

fn product([a, b, c, d]: [f64; 4]) -> [f64; 2] {
    [a * c - b * d, a * d + b * c]
}

fn quotient([a, b, c, d]: [f64; 4]) -> [f64; 2] {
    let dot = |[w, x, y, z]: [f64; 4]| precise(w) * x + precise(y) * z;
    let norm = dot([c, c, d, d]);
    match norm.nearest {
        0.0 => [a / c, b / c],
        _ => [dot([a, c, b, d]), dot([b, c, -a, d])].map(|part| (part / norm).nearest),
    }
}

/// Applies a textbook formula. Formulas disagree wherever a step can overflow or underflow, and no contract picks one,
/// so that is left open. No underflow shows in a result that `vanishes` for the sizes of its operands.
fn by_formula(k: &mut Lanes, formula: fn([f64; 4]) -> [f64; 2], vanishes: fn([f64; 2]) -> bool) -> Words {
    let format = format(k.result);
    let limit = libm::exp2(if format == Float::F64 { 250.0 } else { 30.0 });
    k.bits(|[x, y]| {
        let [a, b] = format.parts(x);
        let [c, d] = format.parts(y);
        let parts = [a, b, c, d].map(|bits| format.decode(bits));
        // A part that underflows beside a larger one is within the error of that.
        let sizes = [0, 2].map(|at| parts[at].abs().max(parts[at + 1].abs()));
        let is_tame = sizes.iter().all(|&size| size < limit && (size == 0.0 || size >= 1.0 / limit || vanishes(sizes)));
        let result = formula(parts);
        let bits = format.complex(result.map(|part| format.encode(part)));
        if is_tame && result.iter().all(|part| part.is_finite()) { Ok(bits) } else { Err(Fault::Customary(bits)) }
    })
}
