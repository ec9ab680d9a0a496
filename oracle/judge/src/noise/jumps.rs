//! Where a liberty makes a result jump, which disturbed runs do not imitate.

use super::{ROUNDING, is_subnormal};
use crate::budget::tells_cases_apart;
use crate::ranges::Mark;
use lockstep_interp::domain::KernelCall;
use lockstep_interp::elementwise::{Monotone, NanHandling, Role, format};
use lockstep_interp::{Liberty, Producers, Rewrite};
use lockstep_ir::syntax::FLOAT_PREDICATES;
use lockstep_ir::{Element, Float, Words};

/// Marks the elements on which a liberty may make the op's result jump.
pub(super) fn mark_jumps(call: &KernelCall, operands: &[(&Words, Element)], marks: &mut [Mark]) {
    let op = call.op;
    let is_remainder = op.monotone == Monotone::Nowhere && op.accuracy.is_none() && call.result.is_float();
    if let (&[(dividends, _), (divisors, _)], true) = (operands, is_remainder) {
        // It shows digits of a rounded dividend that its format lacks, and that excess precision keeps.
        let format = format(call.result);
        for (at, mark) in marks.iter_mut().enumerate().filter(|(_, mark)| **mark == Mark::Rounded) {
            let [x, y] = [dividends, divisors].map(|words| format.decode(words.get(at)).abs());
            mark.raise(if 2.0 * ROUNDING * format.unit_roundoff() * x > y || x == y {
                Mark::Lost
            } else {
                Mark::Rounded
            });
        }
    }
    let mut lose_rounded = |jumps: &dyn Fn(usize) -> bool| {
        let rounded = marks.iter_mut().enumerate().filter(|(at, mark)| **mark == Mark::Rounded && jumps(*at));
        rounded.for_each(|(_, mark)| *mark = Mark::Lost);
    };
    match *operands {
        // The last bits of a rounded float may become the exponent of another.
        [(_, Element::Int(_) | Element::UInt(_))] if op.nan_handling == NanHandling::Reinterprets => {
            lose_rounded(&|_| call.result.is_float());
        }
        [(xs, Element::Float(own)), (ys, _)] if call.result == Element::BOOL => {
            // One use of a number may read it unrounded, and then it differs from itself.
            let may_differ = own.width() < 32 && (0..2).any(|at| call.may(Rewrite::UNROUNDED, at));
            // Or each use computes it anew, and only one of them fuses a product into it. Tests for equality stay
            // judged, since models find NaN and their maxima by them.
            let is_recomputed = call.producers[..2].iter().all(|it| it.meets(Producers::ARITHMETIC));
            // Two numbers that are nearly equal may be equal, which disturbed ones seldom are.
            let predicate = call.attributes.int("predicate").map_or("", |at| FLOAT_PREDICATES[at as usize]);
            let is_equality = predicate.ends_with("eq") || predicate.ends_with("ne");
            let is_near = |[x, y]: [f64; 2]| (x - y).abs() < ROUNDING * own.unit_roundoff() * x.abs();
            lose_rounded(&|at| match [xs.get(at), ys.get(at)] {
                [x, y] if x == y => may_differ || is_recomputed && !is_equality && own.decode(x) != 0.0,
                both => is_equality && is_near(both.map(|bits| own.decode(bits))),
            });
        }
        // A zero that stands for a tiny number may have either sign, and that is half a turn.
        [(ys, Element::Float(own)), (xs, _)] if op.is_angle => {
            lose_rounded(&|at| own.decode(ys.get(at)) == 0.0 && own.decode(xs.get(at)) <= 0.0);
        }
        // A rounding of the angle may pass a pole, or many waves.
        [(xs, Element::Float(own))] if op.monotone == Monotone::WithinQuadrant => {
            let steepness = |x: f64| if op.name == "math.tan" { x.tan().abs().max(1.0) } else { 1.0 };
            let is_lost = |x: f64| ROUNDING * own.unit_roundoff() * x.abs() * steepness(x) > 0.5;
            lose_rounded(&|at| is_lost(own.decode(xs.get(at))));
        }
        // Complex arithmetic is open for tiny parts, which the errors of a zero may be.
        [(_, Element::Complex(own)), ..] if op.accuracy.is_some() || op.has_branch_cuts => {
            let is_tiny = |z| own.parts(z).iter().all(|&part| own.decode(part).abs() < 8.0 * own.min_normal().sqrt());
            lose_rounded(&|at| operands.iter().any(|(words, _)| is_tiny(words.get(at))));
        }
        _ => {}
    }
    let mut lose = |jumps: &dyn Fn(usize) -> bool| {
        marks.iter_mut().enumerate().filter(|(at, _)| jumps(*at)).for_each(|(_, mark)| mark.raise(Mark::Lost));
    };
    let [first, last] = [operands[0], operands[operands.len() - 1]];
    if let (Some(exact), Element::Int(2..=64)) = (op.unwrapped, call.result)
        && call.contract.allows(Liberty::SignedOverflow)
    {
        let (least, greatest) = call.result.range();
        let number = |(words, element): (&Words, Element), at| element.integer(words.get(at));
        lose(&|at| !(least..=greatest).contains(&exact(number(first, at), number(last, at))));
    }
    let format = format(last.1);
    let reals = |(words, element): (&Words, Element), at| {
        let bits = words.get(at);
        if element.is_complex() { format.parts(bits) } else { [bits; 2] }.map(|part| format.decode(part))
    };
    if op.has_branch_cuts || tells_cases_apart(call, operands.len()) {
        let jumps = |x: f64| is_subnormal(format, x) || x == 0.0 && op.has_branch_cuts;
        lose(&|at| [first, last].into_iter().flat_map(|operand| reals(operand, at)).any(jumps));
    }
    if op.accuracy.is_some() && call.budget().operand_ulps > 0 {
        lose(&|at| reals(last, at)[0] < 0.0);
    }
    if op.role == Role::FlooredQuotient {
        let is_whole = |quotient: f64| format.round(quotient).fract() == 0.0 && quotient.fract() != 0.0;
        let jumps = |quotient: f64| is_whole(quotient) || is_subnormal(format, quotient) || format == Float::F64;
        lose(&|at| jumps(reals(first, at)[0] / reals(last, at)[0]));
    }
}
