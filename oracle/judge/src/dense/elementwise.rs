//! Carries dense bounds through a kernel, by running it on the corners of its operands' ranges.

use super::{DenseDomain, unless_useless};
use crate::budget::{complex_error, ulps};
use crate::exactness::is_exact;
use crate::ranges::{Mark, Ranges, ranges_of, specialized};
use itertools::Itertools;
use lockstep_interp::domain::{Batch, KernelCall};
use lockstep_interp::elementwise::{Fault, Gives, NanHandling, Role, format};
use lockstep_interp::{Liberty, Rewrite};
use lockstep_ir::{Element, Float, Words};
use std::sync::Arc;

/// How many integers, or whole floats, a range may hold.
const MAX_WHOLE: i128 = 12;

/// An operand, as the widening of a float result needs it.
#[derive(Clone, Copy)]
struct Operand<'a> {
    ranges: &'a Ranges,
    format: Option<Float>,
    /// The relative error of its last rounding, if a rewrite may undo that, and otherwise 0.
    undone: f64,
}

impl DenseDomain {
    pub(super) fn elementwise(&self, call: KernelCall, operands: &[&Batch]) -> Ranges {
        let widens =
            call.op.rounds || call.op.accuracy.is_some() || call.result.width() > operands[0].ty.element().width();
        let described = operands.iter().enumerate().map(|(at, operand)| self.operand(&call, at, operand)).collect_vec();
        call.op.accuracy.inspect(|_| self.take(Liberty::Accuracy));
        let marks = Ranges::marks_of(operands);
        if marks.iter().all(|&mark| mark >= Mark::Lost) {
            return Ranges::unknown(call.result, marks);
        }
        let mut ranges = corners(&call, operands, marks);
        match call.result {
            Element::Float(format) if widens => {
                if call.op.role == Role::Quotient && call.contract.allows(Liberty::Reciprocal) {
                    self.take(Liberty::Reciprocal);
                    include_reciprocal(&mut ranges, [described[0].ranges, described[1].ranges], format);
                }
                let operands = [described[0], described[described.len() - 1]];
                unless_useless(specialized(format, |format| widened(&call, ranges.take(), operands, format)), format)
            }
            Element::Complex(format) if call.op.accuracy.is_some() => complex_widened(&call, &ranges, operands, format),
            _ => without_jumps(&call, ranges, operands),
        }
    }

    fn operand<'a>(&self, call: &KernelCall, position: usize, operand: &'a Batch) -> Operand<'a> {
        let format = operand.ty.element().float();
        let rewrites = [
            (Rewrite::FUSED_PRODUCT, call.op.role.is_sum()),
            (Rewrite::REGROUPING, call.op.rounds),
            (Rewrite::UNROUNDED, operand.ty.element().width() < 32),
        ];
        let mut undone = 0.0;
        for ((rewrite, fits), format) in rewrites.into_iter().cartesian_product(format) {
            if fits && call.may(rewrite, position) {
                self.take(rewrite.liberty);
                undone = format.unit_roundoff();
            }
        }
        Operand { ranges: ranges_of(operand), format, undone }
    }
}

impl Ranges {
    /// Moves the arrays out, so that they can be changed in place.
    fn take(&mut self) -> Ranges {
        std::mem::replace(self, Ranges::points(Words::Narrow(Vec::new()), Vec::new()))
    }
}

/// The least and the greatest result on every combination of the operands' ends.
fn corners(call: &KernelCall, operands: &[&Batch], mut marks: Vec<Mark>) -> Ranges {
    // Bit `n` of a corner chooses the high end of operand `n`.
    let varying = operands.iter().rev().fold(0, |bits, it| bits << 1 | usize::from(!ranges_of(it).are_points()));
    let corners = match call.op.role {
        Role::Sum => vec![0b00, 0b11],
        Role::Difference => vec![0b10, 0b01],
        _ => (0..1 << operands.len()).collect(),
    };
    let mut hull: Option<Ranges> = None;
    for corner in corners.into_iter().map(|corner| corner & varying).unique() {
        let end = |(at, operand): (usize, &&'_ Batch)| {
            let Ranges { low, high, .. } = ranges_of(operand);
            (if corner >> at & 1 == 0 { low.clone() } else { high.clone() }, operand.ty.element())
        };
        let ends = operands.iter().enumerate().map(end).collect_vec();
        let (words, faults) = call.run(&ends.iter().map(|(words, element)| (&**words, *element)).collect_vec());
        for (at, fault) in faults {
            let is_certain = operands.iter().all(|operand| operand.single(at).is_some());
            match fault {
                Fault::EitherZero => {}
                Fault::Open | Fault::Customary(_) | Fault::Poison if is_certain => marks[at] = Mark::Open,
                _ => marks[at].raise(Mark::Lost),
            }
        }
        match &mut hull {
            Some(hull) => hull.include(call.result, words.into()),
            None => hull = Some(Ranges::points(words, Vec::new())),
        }
    }
    Ranges { marks: marks.into(), ..hull.expect("there is at least one corner") }
}

fn include_reciprocal(quotients: &mut Ranges, [x, y]: [&Ranges; 2], format: Float) {
    let element = Element::Float(format);
    for (xs, ys) in [(&x.low, &y.high), (&x.high, &y.low)].into_iter().take(if quotients.are_points() { 1 } else { 2 })
    {
        let product = |(x, y)| format.encode(format.decode(x) * format.round(1.0 / format.decode(y)));
        quotients.include(element, Words::collect(element, xs.iter().zip(ys.iter()).map(product)).into());
    }
}

/// The float so many places away, unless this one is a zero or not finite.
#[inline]
pub fn step(format: Float, bits: u128, places: i128) -> u128 {
    let value = format.decode(bits);
    if value == 0.0 || !value.is_finite() { bits } else { format.at_rank(format.rank(bits) + places) }
}

/// Adds the op's budget and the roundings that rewrites may undo, and marks the results that have rounded.
#[inline(always)]
fn widened(call: &KernelCall, ranges: Ranges, operands: [Operand; 2], format: Float) -> Ranges {
    let role = call.op.role;
    let is_library = call.op.accuracy.is_some();
    let places = i128::from(match call.op.accuracy {
        _ if call.tolerance.is_some() => 0,
        Some(_) => ulps(call.budget(), format),
        None if role == Role::SquareRoot && format.width() >= 32 => call.contract.estimate_ulps,
        None if role == Role::Quotient && format.width() >= 32 => call.contract.quotient_ulps(format),
        None => 0,
    });
    let Ranges { low, high, marks, .. } = ranges;
    let mut marks = Arc::unwrap_or_clone(marks);
    let [mut low, mut high] = [low, high].map(Arc::unwrap_or_clone);
    for (at, mark) in marks.iter_mut().enumerate().filter(|(_, mark)| **mark < Mark::Lost) {
        let [least, most] = [low.get(at), high.get(at)].map(|bits| format.decode(bits));
        if !(most - least).is_finite() {
            mark.raise(if low.get(at) == high.get(at) { Mark::Exact } else { Mark::Lost });
            continue;
        }
        let numbers = operands.map(|it| it.format.map_or(least, |own| own.decode(it.ranges.low.get(at))));
        let undone = |which: usize| match operands[which] {
            Operand { ranges, undone, .. } if ranges.marks[at] == Mark::Rounded && !is_library => {
                undone * if role.is_sum() { numbers[which].abs() } else { least.abs() }
            }
            _ => 0.0,
        };
        let error = undone(0) + if role == Role::Other { 0.0 } else { undone(1) };
        if error > 0.0 && error.is_finite() {
            low.set(at, format.encode(least - error));
            high.set(at, format.encode(most + error));
        }
        // Standards list the results for these, so they have no budget.
        let is_special = || numbers.iter().any(|x| [0.0, 1.0, f64::INFINITY].contains(&x.abs()));
        if places > 0 && !is_special() {
            low.set(at, step(format, low.get(at), -places));
            high.set(at, step(format, high.get(at), places));
        }
        if *mark == Mark::Exact {
            let fits = operands[0].format.is_some() || least.abs() * format.unit_roundoff() < 1.0;
            if is_library || low.get(at) != high.get(at) || !(fits && is_exact(role, format, numbers, least)) {
                *mark = Mark::Rounded;
            }
        }
    }
    Ranges::new(low, high, marks)
}

fn complex_widened(call: &KernelCall, ranges: &Ranges, operands: &[&Batch], format: Float) -> Ranges {
    let size = |bits| format.parts(bits).into_iter().map(|part| format.decode(part).abs()).fold(0.0, f64::max);
    let error = |at: usize| {
        let sizes = operands.iter().map(|operand| size(ranges_of(operand).low.get(at))).collect_vec();
        complex_error(call, &sizes, size(ranges.low.get(at)))
    };
    let errors = (0..ranges.marks.len()).map(error).collect_vec();
    let [low, high] = [(&ranges.low, -1.0), (&ranges.high, 1.0)].map(|(ends, side)| {
        let moved = |(z, error): (u128, &f64)| {
            format.complex(format.parts(z).map(|it| format.encode(format.decode(it) + side * error)))
        };
        Words::collect(call.result, ends.iter().zip(&errors).map(moved))
    });
    let mark = |(mark, error): (&Mark, &f64)| *mark.max(if error.is_finite() { &Mark::Rounded } else { &Mark::Lost });
    Ranges::new(low, high, ranges.marks.iter().zip(&errors).map(mark).collect())
}

/// Gives up on the elements whose corners say nothing of what lies between them.
fn without_jumps(call: &KernelCall, mut ranges: Ranges, operands: &[&Batch]) -> Ranges {
    let varying = operands.iter().filter(|operand| !ranges_of(operand).are_points()).collect_vec();
    if varying.is_empty() {
        return ranges;
    }
    let is_smooth =
        call.op.nan_handling != NanHandling::Reinterprets && varying.iter().all(|it| it.ty.element().is_float());
    let format = format(call.result);
    let mut marks = ranges.marks.to_vec();
    for (at, mark) in marks.iter_mut().enumerate() {
        let [low, high] = ranges.bits(at);
        let is_kept = match call.result {
            _ if !is_smooth => varying.iter().all(|operand| operand.single(at).is_some()),
            _ if low == high => true,
            Element::BOOL => false,
            Element::Float(_) => {
                let width = format.decode(high) - format.decode(low);
                width.is_finite() && (call.op.gives != Gives::Whole || width <= MAX_WHOLE as f64)
            }
            element => element.integer(high) - element.integer(low) <= MAX_WHOLE,
        };
        mark.raise(if is_kept { Mark::Exact } else { Mark::Lost });
    }
    ranges.marks = marks.into();
    ranges
}
