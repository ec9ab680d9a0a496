//! Dense bounds on sums and products whose order is free.

use super::{DenseDomain, unless_useless};
use crate::exactness::quantum;
use crate::ranges::{Mark, Ranges};
use itertools::Itertools;
use lockstep_interp::Liberty;
use lockstep_interp::domain::{Groups, Products};
use lockstep_ir::{Element, Float, Words};

/// A sum before the error of its order is added.
#[derive(Clone, Copy)]
struct Total {
    middle: f64,
    radius: f64,
    /// The sum of its terms' magnitudes.
    magnitude: f64,
    /// How many times a term can be rounded.
    roundings: f64,
    /// A power of two that divides every term.
    quantum: f64,
    mark: Mark,
}

impl Total {
    const EMPTY: Total =
        Total { middle: 0.0, radius: 0.0, magnitude: 0.0, roundings: -1.0, quantum: f64::INFINITY, mark: Mark::Exact };

    /// The ends, and the mark. Errors rarely all point one way, so twice the root of their number is enough to acquit by.
    #[inline]
    fn bounds(self, format: Float) -> ([u128; 2], Mark) {
        let unit = format.unit_roundoff();
        let is_exact = self.mark == Mark::Exact && self.magnitude * unit <= self.quantum * 0.5;
        let roundings = if is_exact { 0.0 } else { self.roundings.max(0.0) };
        let radius = self.radius + roundings.min(2.0 * roundings.sqrt()) * unit * self.magnitude;
        match self.middle.is_finite() && radius.is_finite() {
            true => {
                let mark = if is_exact { Mark::Exact } else { self.mark.max(Mark::Rounded) };
                ([self.middle - radius, self.middle + radius].map(|end| format.encode(end)), mark)
            }
            false => ([format.encode(self.middle); 2], self.mark.max(Mark::Rounded)),
        }
    }
}

/// The middle and the radius of an element. One that is not finite has no radius.
#[inline]
fn ball(ranges: &Ranges, at: usize, format: Float) -> [f64; 2] {
    match ranges.ends(at, format) {
        [low, high] if low < high => [low / 2.0 + high / 2.0, high / 2.0 - low / 2.0],
        [low, _] => [low, 0.0],
    }
}

fn collect(totals: impl Iterator<Item = Total>, format: Float) -> Ranges {
    let bounds = totals.map(|total| total.bounds(format));
    let (low, high, marks) = bounds.map(|([low, high], mark)| (low as u64, high as u64, mark)).collect();
    unless_useless(Ranges::new(Words::Narrow(low), Words::Narrow(high), marks), format)
}

impl DenseDomain {
    pub(super) fn sums(&self, terms: &Ranges, format: Float, groups: &Groups) -> Ranges {
        self.take(Liberty::Order);
        let add = |sum: Total, at: usize| {
            let [middle, radius] = ball(terms, at, format);
            Total {
                middle: sum.middle + middle,
                radius: sum.radius + radius,
                magnitude: sum.magnitude + middle.abs(),
                roundings: sum.roundings + f64::from(middle != 0.0),
                quantum: sum.quantum.min(quantum(middle)),
                mark: sum.mark.max(terms.marks[at]),
            }
        };
        collect(groups.fold(Total::EMPTY, add), format)
    }

    pub(super) fn products(&self, factors: &Ranges, format: Float, groups: &Groups) -> Ranges {
        self.take(Liberty::Order);
        let multiply = |product: Total, at: usize| {
            let [middle, radius] = ball(factors, at, format);
            Total {
                middle: product.middle * middle,
                radius: product.radius * middle.abs() + product.magnitude * radius,
                magnitude: product.magnitude * middle.abs(),
                roundings: product.roundings + f64::from(quantum(middle) != middle.abs()),
                quantum: product.quantum * quantum(middle),
                mark: product.mark.max(factors.marks[at]),
            }
        };
        collect(groups.fold(Total { middle: 1.0, magnitude: 1.0, quantum: 1.0, ..Total::EMPTY }, multiply), format)
    }

    pub(super) fn contraction(&self, [x, weights]: [&Ranges; 2], format: Float, products: &Products) -> Ranges {
        self.take(Liberty::Order);
        let [ours, theirs] = [x, weights].map(|it| it.marks.iter().copied().minmax().into_option());
        let (ours, theirs) = ours.zip(theirs).unwrap_or(((Mark::Exact, Mark::Exact), (Mark::Exact, Mark::Exact)));
        let worst = ours.1.max(theirs.1);
        if ours.0.max(theirs.0) >= Mark::Lost {
            return Ranges::unknown(Element::Float(format), vec![worst; products.count()]);
        }
        // The lanes give a sum, its magnitude, and what the radii of each operand add to its own.
        let lanes = |ranges: &Ranges, own_lane: usize, at: usize| {
            let [middle, radius] = ball(ranges, at, format);
            let mut lanes = [middle, middle.abs(), middle.abs(), middle.abs()];
            lanes[own_lane] = if ranges.marks[at] < Mark::Lost { radius } else { f64::NAN };
            lanes
        };
        let factor = |at: usize| (at < x.marks.len()).then(|| lanes(x, 2, at));
        let ys = (0..weights.marks.len()).map(|at| lanes(weights, 3, at)).collect_vec();
        let multiply_add = |x: [f64; 4], y: [f64; 4], sum: [f64; 4]| std::array::from_fn(|at| sum[at] + x[at] * y[at]);
        let terms = products.terms(|at| factor(at).is_some_and(|x| x[0] != 0.0), |at| ys[at][0] != 0.0);
        let least_quantum = |all: &Ranges| {
            (0..all.marks.len()).map(|at| quantum(ball(all, at, format)[0])).fold(f64::INFINITY, f64::min)
        };
        let quantum = if worst == Mark::Exact { least_quantum(x) * least_quantum(weights) } else { 0.0 };
        let total = |(at, [middle, magnitude, of_x, of_weights]): (usize, [f64; 4])| {
            let radius = of_x + of_weights;
            let mark = if radius.is_nan() { worst } else { worst.min(Mark::Rounded) };
            Total { middle, radius, magnitude, roundings: terms(at) as f64, quantum, mark }
        };
        collect(products.sums(factor, &ys, [0.0; 4], multiply_add).enumerate().map(total), format)
    }
}
