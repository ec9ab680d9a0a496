//! The random error of one elementwise op.

use super::jumps::mark_jumps;
use super::{Disturber, NoiseDomain, OF_BUDGET, ROUNDING, is_subnormal};
use crate::budget::{absolute_error, complex_error, ulps};
use crate::cancelled::Cancelled;
use crate::exactness::{is_exact, quantum};
use crate::ranges::{Mark, Ranges, ranges_of, specialized};
use itertools::Itertools;
use lockstep_interp::domain::{Batch, KernelCall};
use lockstep_interp::elementwise::{Fault, NanHandling, Role, format};
use lockstep_interp::{Liberty, Rewrite};
use lockstep_ir::{Element, Float, Words};
use std::cell::Cell;
use std::sync::Arc;

/// What decides the errors of an op on floats, whatever its operands are.
struct Model<'a> {
    call: &'a KernelCall<'a>,
    has_masked: &'a Cell<bool>,
    /// What has cancelled in each operand whose terms this op may be regrouped with.
    cancelled: [Option<&'a Cancelled>; 2],
    /// The error of each result, relative to its size.
    relative: f64,
    regroups: bool,
    /// Some order of a product with a factor larger than this may overflow.
    huge: f64,
    /// The error of a result that underflows, or of a product some order of which may.
    underflow: f64,
    /// Numbers that are multiples of the first, and below the second, add up exactly in any order.
    plain: [f64; 2],
}

impl NoiseDomain {
    pub(super) fn elementwise(&self, call: KernelCall, operands: &[&Batch]) -> Ranges {
        let mut marks = Ranges::marks_of(operands);
        let of_operand = |at: usize| {
            let operand = operands.get(at).filter(|_| call.may(Rewrite::REGROUPING, at))?;
            Some(&*ranges_of(operand).cancelled)
        };
        let of_operands = [0, 1].map(of_operand);
        let passed_on = ranges_of(operands[0]).cancelled.clone();
        let mut cancelled = Cancelled::default();
        let is_quotient = call.op.role == Role::Quotient || call.op.divides;
        if let [x, y] = operands
            && Arc::ptr_eq(&ranges_of(x).low, &ranges_of(y).low)
            && (is_quotient || call.op.role == Role::Difference && !call.contract.isolates_ops)
        {
            // A compiler may compute a value anew for each use, and then it does not cancel itself. And a quotient of 1
            // hides whether the value is all error, which may be exactly zero.
            marks.iter_mut().filter(|mark| **mark == Mark::Rounded).for_each(|mark| *mark = Mark::Lost);
        }
        let operands = &operands.iter().map(|it| (&*ranges_of(it).low, it.ty.element())).collect_vec();
        let (mut words, faults) = call.run(operands);
        for (at, _) in faults.into_iter().filter(|(_, fault)| !matches!(fault, Fault::EitherZero)) {
            marks[at].raise(Mark::Lost);
        }
        mark_jumps(&call, operands, &mut marks);
        let mut disturber = self.disturber(format(call.result));
        match call.result {
            Element::Float(format) if call.op.rounds || call.op.accuracy.is_some() => specialized(format, |format| {
                let model = Model::new(&call, &disturber, &self.has_masked, of_operands);
                cancelled = model.disturb(format, &mut disturber, operands, &mut words, &mut marks);
            }),
            Element::Float(format) => {
                let is_new = call.op.nan_handling == NanHandling::Reinterprets && call.contract.flushes(format);
                let jumps = |x: f64| x.is_nan() || is_new && is_subnormal(format, x);
                words.iter().positions(|bits| jumps(format.decode(bits))).for_each(|at| marks[at].raise(Mark::Lost));
            }
            Element::Complex(_) if call.op.accuracy.is_some() => {
                disturb_complex(&call, &mut disturber, operands, &mut words);
                marks.iter_mut().for_each(|mark| mark.raise(Mark::Rounded));
            }
            _ => {}
        }
        // A sum is still regrouped after a change of its sign or its format.
        let is_passed_on = call.op.accuracy.is_none() && operands.len() == 1 && call.op.role != Role::SquareRoot;
        Ranges::points(words, marks).with_cancelled(if is_passed_on && call.result.is_float() {
            passed_on
        } else {
            cancelled.into()
        })
    }
}

impl<'a> Model<'a> {
    fn new(
        call: &'a KernelCall<'a>,
        disturber: &Disturber,
        has_masked: &'a Cell<bool>,
        cancelled: [Option<&'a Cancelled>; 2],
    ) -> Model<'a> {
        let Disturber { format, unit, .. } = *disturber;
        let role = call.op.role;
        let estimate = if format.width() < 32 { 0 } else { call.contract.estimate_ulps };
        let of_root = if (0..2).any(|at| call.may(Rewrite::RECIPROCAL_ROOT, at)) { ROUNDING } else { 0.0 };
        let roundings = match (call.op.accuracy, role) {
            (Some(_), _) => f64::from(2 * ulps(call.budget(), format)) * OF_BUDGET,
            (_, Role::Quotient) => {
                1.5 * ROUNDING + of_root + f64::from(2 * (estimate + call.contract.quotient_ulps(format)))
            }
            (_, Role::SquareRoot) => ROUNDING + f64::from(2 * estimate),
            _ => ROUNDING + of_root,
        };
        let asked = call.tolerance.map_or(0.0, |it| it.relative + f64::from(it.ulps) * 2.0 * unit);
        let regroups = call.contract.allows(Liberty::Reassociation);
        let is_product = regroups && matches!(role, Role::Product | Role::Quotient);
        let spare = format.fraction_bits() / 6;
        Model {
            call,
            has_masked,
            cancelled,
            relative: (roundings * unit).max(ROUNDING * unit).max(asked),
            regroups,
            huge: if is_product { format.max_finite().sqrt() } else { f64::INFINITY },
            underflow: if is_product && call.contract.flushes(format) {
                format.min_normal().sqrt()
            } else {
                disturber.underflow
            },
            plain: [libm::exp2(-f64::from(spare)), libm::exp2(f64::from(format.fraction_bits() - 2 * spare) - 1.0)],
        }
    }

    #[inline(always)]
    fn disturb(
        &self,
        format: Float,
        disturber: &mut Disturber,
        operands: &[(&Words, Element)],
        words: &mut Words,
        marks: &mut [Mark],
    ) -> Cancelled {
        let mut cancelled = Cancelled::default();
        let KernelCall { op, tolerance, .. } = *self.call;
        let shared = if op.accuracy.is_some() { disturber.draw() } else { 0.0 };
        let operands = [operands[0], operands[operands.len() - 1]];
        let may_unmask = self.has_masked.get() && self.huge.is_finite();
        let may_unmask = [0, 1].map(|at| may_unmask && self.call.may(Rewrite::REGROUPING, at));
        for (at, mark) in marks.iter_mut().enumerate().filter(|(_, mark)| **mark < Mark::Lost) {
            let result = format.decode(words.get(at));
            let [x, y] = operands.map(|(words, element)| match element {
                Element::Float(own) if own == format => format.decode(words.get(at)),
                Element::Float(own) => own.decode(words.get(at)),
                _ => element.integer(words.get(at)) as f64,
            });
            let grows = |other: f64| if op.role == Role::Product { other.abs() > 1.0 } else { other.abs() < 1.0 };
            if may_unmask[0] && x == 0.0 && grows(y) || may_unmask[1] && y == 0.0 && grows(x) {
                mark.raise(Mark::Lost);
                continue;
            }
            if !result.is_finite()
                || x.abs().max(y.abs()) > self.huge
                || op.role == Role::Quotient && y.abs() * self.huge < 1.0
            {
                // An infinity that is only passed on, and a factor that only masks, are the same in any order.
                let is_passed_on =
                    result.is_infinite() && (x.is_infinite() || y.is_infinite()) && self.keeps_infinity([x, y]);
                let is_masked = op.role == Role::Product
                    && result.is_finite()
                    && *mark == Mark::Exact
                    && [x, y].iter().any(|&it| it == 0.0 || it.abs() == 1.0)
                    && !(0..2).any(|at| [x, y][at] == 0.0 && self.call.may(Rewrite::FUSED_PRODUCT, at));
                self.has_masked.update(|before| before || is_masked && result == 0.0);
                mark.raise(if is_passed_on || is_masked { Mark::Exact } else { Mark::Lost });
                continue;
            }
            if *mark == Mark::Exact && op.accuracy.is_none() && self.is_exact_in_any_order(format, [x, y], result) {
                words.set(at, disturber.moved(result, 0.0));
                continue;
            }
            if op.role.is_sum() && is_rounding_constant(y) && 4.0 * result.abs() < y.abs() {
                // Taking it off again is exact, and the sum before it has had all the error that `x + c - c` can have.
                continue;
            }
            let size = if self.regroups && op.role.is_sum() { x.abs() + y.abs() } else { result.abs() };
            let [of_x, of_y] = self.cancelled.map(|it| it.map_or(0.0, |it| it.size_at(at)));
            let size = match op.role {
                Role::Product if of_x + of_y > 0.0 => size + (of_x * y).abs() + (of_y * x).abs(),
                Role::Quotient if of_x + of_y > 0.0 => size + (of_x / y).abs() + (of_y / y * result).abs(),
                role if role.is_sum() => size + of_x + of_y,
                _ => size,
            };
            if size > disturber.greatest && !op.role.is_sum() {
                // Its terms overflow if it is multiplied out.
                mark.raise(Mark::Lost);
                continue;
            }
            if op.role == Role::Quotient && of_y * self.relative > y.abs() / 4.0 {
                // The terms of the divisor may cancel to nothing.
                mark.raise(Mark::Lost);
                continue;
            }
            if self.regroups {
                cancelled.note(at, size, result);
            }
            let mut limit = self.relative * size.min(f64::MAX);
            if result != 0.0 || x != 0.0 && y != 0.0 {
                limit += self.underflow;
            }
            if op.accuracy.is_some() {
                // A step on the way to a tiny result may be flushed, or may overflow.
                limit += if result.abs() < format.min_normal() && x != 0.0 { format.min_normal() } else { 0.0 };
                limit += absolute_error(self.call, x.abs(), result) + tolerance.map_or(0.0, |it| it.absolute);
            }
            // A processor's estimate errs the same way for equal operands, as a library function does.
            let is_biased = op.accuracy.is_some() || self.may_be_estimated() && (op.role != Role::Quotient || x == 1.0);
            let bias = if is_biased { disturber.bias(result, shared) } else { 0.0 };
            // Terms that cancel mostly do so in a compiler too, and some ops tell zero from all that is near it.
            let has_cancelled = result == 0.0 && (op.role.is_sum() || of_x + of_y > 0.0);
            let cancels = has_cancelled && (disturber.keeps_zeros || disturber.rng.bool());
            words.set(at, disturber.moved(result + limit * bias, if cancels { 0.0 } else { limit }));
            *mark = Mark::Rounded;
        }
        cancelled
    }

    /// A product may turn an infinity into NaN if it is multiplied out, or if a reciprocal in it is flushed.
    fn keeps_infinity(&self, operands: [f64; 2]) -> bool {
        let is_tame = |x: f64| x.is_infinite() || (1.0 / self.huge..self.huge).contains(&x.abs());
        let is_regrouped = |at: usize| operands[1 - at].is_infinite() && self.call.may(Rewrite::REGROUPING, at);
        self.huge.is_infinite() || operands.into_iter().all(is_tame) && !(0..2).any(is_regrouped)
    }

    fn may_be_estimated(&self) -> bool {
        self.call.contract.estimate_ulps > 0 && matches!(self.call.op.role, Role::SquareRoot | Role::Quotient)
    }

    /// Such results stay undisturbed, since they may go on to be counts, indices or masks.
    fn is_exact_in_any_order(&self, format: Float, [x, y]: [f64; 2], result: f64) -> bool {
        let role = self.call.op.role;
        let is_plain = |x: f64| quantum(x) >= self.plain[0] && x.abs() < self.plain[1];
        let cancels = self.regroups && role.is_sum() && 2.0 * result.abs() < x.abs() + y.abs();
        let is_rough =
            self.may_be_estimated() || self.call.contract.quotient_ulps(format) > 0 && role == Role::Quotient;
        is_exact(role, format, [x, y], result)
            && !is_rough
            && (role == Role::Other || !cancels && [x, y, result].into_iter().all(is_plain))
    }
}

/// Libraries round `x` to a few bits by `x + c - c`, where `c` is 1.5 times a large power of 2.
fn is_rounding_constant(c: f64) -> bool {
    c.abs() > 1024.0 && libm::frexp(c.abs()).0 == 0.75
}

fn disturb_complex(call: &KernelCall, disturber: &mut Disturber, operands: &[(&Words, Element)], words: &mut Words) {
    let format = disturber.format;
    let size = |bits| format.parts(bits).into_iter().map(|part| format.decode(part).abs()).fold(0.0, f64::max);
    let shared = [disturber.draw(), disturber.draw()];
    for at in 0..words.len() {
        let sizes = operands.iter().map(|(words, _)| size(words.get(at))).collect_vec();
        // `log(1 + z)` may become `log1p(z)`, which is another result by the rounding of 1.
        let least = if call.op.role == Role::Logarithm { ROUNDING * disturber.unit } else { disturber.underflow };
        let limit = OF_BUDGET * complex_error(call, &sizes, size(words.get(at))) + least;
        let parts = format.parts(words.get(at)).map(|part| format.decode(part));
        let moved = |part: usize| {
            let bias = disturber.bias(parts[part], shared[part]);
            disturber.moved(parts[part] + limit * bias, limit)
        };
        words.set(at, format.complex([0, 1].map(moved)));
    }
}
