//! The random error of sums and products whose order is free.
//!
//! The `n` roundings of a sum add up to about `sqrt(n)` of one while they are unrelated. They are not when terms repeat, or
//! are too small to count, and the error then grows with `n`. Each limit has a part for both.

use super::{Disturber, NoiseDomain, ROUNDING};
use crate::cancelled::Cancelled;
use crate::exactness::quantum;
use crate::ranges::{Mark, Ranges};
use itertools::Itertools;
use lockstep_interp::Liberty;
use lockstep_interp::domain::{Groups, Products};
use lockstep_ir::{Float, Words};

/// The part of one rounding that each of many unrelated ones counts as, since partial sums are smaller than the total.
const UNRELATED: f64 = 0.6 * ROUNDING;

/// The part of a unit roundoff that each of many roundings counts as when all go one way.
const BIASED: f64 = 0.25;

/// The same where only the few terms that are nearly too small to count do so.
const STAGNANT: f64 = 1.0 / 32.0;

/// A result before it is disturbed.
#[derive(Clone, Copy)]
struct Total {
    value: f64,
    /// The most that a partial result can be.
    magnitude: f64,
    /// The usual size of a partial result of a sum.
    terms: f64,
    /// The least that one can be, for a product.
    least: f64,
    roundings: f64,
    /// A power of two that divides every term.
    quantum: f64,
    mark: Mark,
}

impl Total {
    const EMPTY: Total = Total {
        value: 0.0,
        magnitude: 0.0,
        terms: 0.0,
        least: 1.0,
        roundings: -1.0,
        quantum: f64::INFINITY,
        mark: Mark::Exact,
    };
}

impl NoiseDomain {
    /// Moves each total by up to its limit, in unit roundoffs.
    fn disturb_totals(&self, format: Float, totals: impl Iterator<Item = (Total, f64)>) -> Ranges {
        let mut disturber = self.disturber(format);
        let Disturber { greatest, unit, underflow, .. } = disturber;
        let regroups = self.contract.allows(Liberty::Reassociation);
        let mut cancelled = Cancelled::default();
        let disturbed = totals.enumerate().map(|(at, (total, limit))| {
            match total.magnitude < greatest / 2.0 && limit.is_finite() {
                true if limit == 0.0 => (disturber.moved(total.value, 0.0) as u64, total.mark),
                true => {
                    if regroups {
                        cancelled.note(at, total.terms, total.value);
                    }
                    let limit = limit * unit + total.roundings * underflow;
                    (disturber.moved(total.value, limit) as u64, total.mark.max(Mark::Rounded))
                }
                false => (0, total.mark.max(Mark::Lost)),
            }
        });
        let (words, marks) = disturbed.unzip();
        Ranges::points(Words::Narrow(words), marks).with_cancelled(cancelled)
    }
}

/// The error of so many roundings of a number, in unit roundoffs of it. No order loses more than one for each.
#[inline]
fn of_roundings(count: f64) -> f64 {
    (UNRELATED * count.sqrt() + BIASED * count).max(ROUNDING * count.min(1.0))
}

impl NoiseDomain {
    /// Some order adds all the positive terms first, so the error is relative to the terms' magnitudes.
    pub(super) fn sums(&self, terms: &Ranges, format: Float, groups: &Groups) -> Ranges {
        let add = |sum: Total, at: usize| {
            let term = format.decode(terms.low.get(at));
            Total {
                value: sum.value + term,
                magnitude: sum.magnitude + term.abs(),
                roundings: sum.roundings + f64::from(term != 0.0),
                quantum: sum.quantum.min(quantum(term)),
                mark: sum.mark.max(terms.marks[at]),
                ..sum
            }
        };
        let limited = |sum: Total| {
            let is_count = sum.mark == Mark::Exact && sum.quantum >= 1.0 && sum.value.abs() == sum.magnitude;
            let is_exact = is_count && sum.magnitude * format.unit_roundoff() < 0.5;
            (
                Total { terms: sum.magnitude / 2.0, ..sum },
                if is_exact { 0.0 } else { sum.magnitude * of_roundings(sum.roundings.max(0.0)) },
            )
        };
        self.disturb_totals(format, groups.fold(Total::EMPTY, add).map(limited))
    }

    pub(super) fn products(&self, factors: &Ranges, format: Float, groups: &Groups) -> Ranges {
        let multiply = |product: Total, at: usize| {
            let factor = format.decode(factors.low.get(at));
            Total {
                value: product.value * factor,
                magnitude: product.magnitude * factor.abs().max(1.0),
                least: product.least * if factor == 0.0 { 1.0 } else { factor.abs().min(1.0) },
                roundings: product.roundings + f64::from(factor.abs() != 1.0),
                mark: product.mark.max(factors.marks[at]),
                ..product
            }
        };
        let limited = |product: Total| match product.least > 2.0 * format.min_normal() {
            true => (product, product.value.abs() * 2.0 * of_roundings(product.roundings.max(0.0))),
            false => (product, f64::INFINITY),
        };
        let one = Total { value: 1.0, magnitude: 1.0, ..Total::EMPTY };
        self.disturb_totals(format, groups.fold(one, multiply).map(limited))
    }

    /// Products mostly have unrelated signs, so partial sums are about as large as the root of the sum of their squares.
    /// Unless the terms are alike, their sum is far smaller than that root times the root of their number.
    pub(super) fn contraction(&self, [x, weights]: [&Ranges; 2], format: Float, products: &Products) -> Ranges {
        // Squares of `f64` numbers could leave its range, and would then say that there is no error.
        let is_usable = |x: f64| x == 0.0 || (1e-70..1e70).contains(&x.abs());
        let with_square = |ranges: &Ranges, at: usize| match format.decode(ranges.low.get(at)) {
            x if ranges.marks[at] < Mark::Lost && is_usable(x) => [x, x * x],
            _ => [f64::NAN; 2],
        };
        let ys = (0..weights.marks.len()).map(|at| with_square(weights, at)).collect_vec();
        let padding = ys.iter().any(|[y, _]| y.is_nan()).then_some([0.0; 2]);
        let factor = |at: usize| if at < x.marks.len() { Some(with_square(x, at)) } else { padding };
        let multiply_add = |x: [f64; 2], y: [f64; 2], sum: [f64; 2]| [sum[0] + x[0] * y[0], sum[1] + x[1] * y[1]];
        let sums = products.sums(factor, &ys, [0.0; 2], multiply_add);
        let terms = products.terms(|at| factor(at).is_some_and(|x| x[0] != 0.0), |at| ys[at][0] != 0.0);
        let limited = |(at, [value, squares]): (usize, [f64; 2])| {
            let roundings = terms(at) as f64;
            let alike = if squares > 0.0 { value * value / squares } else { 0.0 };
            let unrelated = UNRELATED * (roundings * (squares + value * value)).sqrt();
            let total = Total {
                value,
                magnitude: (roundings * squares).sqrt(),
                terms: squares.sqrt() / 2.0,
                roundings,
                mark: Mark::Rounded,
                ..Total::EMPTY
            };
            (total, unrelated + value.abs() * (BIASED * alike + STAGNANT * roundings))
        };
        self.disturb_totals(format, sums.enumerate().map(limited))
    }
}
