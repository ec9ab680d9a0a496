//! What a sum or a product of floats may be when its order is free.
//!
//! However `n` floats are added, the result is within `(n - 1) u` times the sum of their magnitudes of the true sum,
//! where `u` is half the spacing of floats at 1. A rounded product in a term adds one more `u`, fused or not
//! (Jeannerod and Rump, "Improved error bounds for inner products in floating-point arithmetic", 2013). If all terms are
//! multiples of one power of two and are not too many of them, no order rounds at all.

use crate::allowed::{Allowed, Set};
use crate::liberal::unbounded;
use crate::{Contract, Liberties, Liberty};
use lockstep_ir::{Element, Float};

/// What is known of the terms of a sum.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Terms {
    /// The least and the greatest true sum of the finite terms.
    range: [f64; 2],
    /// How far below and above zero a partial sum can get.
    reach: [f64; 2],
    /// The least and the greatest magnitude that a product of some of the factors can have, leaving zeros aside.
    extremes: [f64; 2],
    /// How many additions a term can go through.
    additions: f64,
    /// How many other times it can be rounded on its way.
    roundings: f64,
    /// A power of two that divides every term; 0 if none is known.
    quantum: f64,
    /// How many results on the way could underflow, weighted by the factors that came after.
    underflows: f64,
    /// Whether a term may be -inf, and +inf.
    infinite: [bool; 2],
    nan: bool,
    /// Whether every term may be finite.
    finite: bool,
    liberties: Liberties,
}

impl Terms {
    /// The empty sum.
    pub const NONE: Terms = Terms {
        range: [0.0; 2],
        reach: [0.0; 2],
        extremes: [1.0; 2],
        additions: 0.0,
        roundings: 0.0,
        quantum: f64::INFINITY,
        underflows: 0.0,
        infinite: [false; 2],
        nan: false,
        finite: true,
        liberties: Liberties::NONE,
    };

    /// The zero that pads a convolution. Kernels may skip it, so it does not have to turn an infinity into NaN.
    pub const PADDING: Terms = Terms { roundings: -1.0, ..Terms::NONE };

    /// One term, or the terms that it was made of if the contract lets them be regrouped.
    pub fn of(allowed: &Allowed, format: Float, contract: &Contract) -> Terms {
        // A liberty that the terms know nothing of may have added NaN, or everything, to the set.
        if let Some(terms) = allowed.terms.as_ref().filter(|_| allowed.set != Set::Any) {
            return Terms { nan: terms.nan || allowed.nan, ..**terms };
        }
        let (max, liberties) = (format.max_finite(), allowed.liberties);
        let unbounded = liberties.contains(Liberty::HiddenOverflow).then(|| unbounded(allowed.clone(), format));
        let allowed = unbounded.as_ref().unwrap_or(allowed);
        let is_nan = |&bits: &u128| format.decode(bits).is_nan();
        let nan = allowed.nan
            || allowed.set == Set::Any
            || matches!(&allowed.set, Set::Few(values) if values.iter().any(is_nan));
        let [mut low, mut high] = match allowed.ends(format) {
            Some(ends) => ends,
            None if allowed.set == Set::Any => [f64::NEG_INFINITY, f64::INFINITY],
            None => return Terms { nan, finite: false, liberties, ..Terms::NONE },
        };
        let infinite = [low == f64::NEG_INFINITY, high == f64::INFINITY];
        if low == high && low.is_infinite() {
            return Terms { infinite, nan, finite: false, liberties, ..Terms::NONE };
        }
        let is_flushed = |value: f64| contract.flushes(format) && value != 0.0 && value.abs() < format.min_normal();
        let liberties = if is_flushed(low) || is_flushed(high) { liberties | Liberty::Flushing } else { liberties };
        (low, high) = (
            if is_flushed(low) { low.min(0.0) } else { low.max(-max) },
            if is_flushed(high) { high.max(0.0) } else { high.min(max) },
        );
        let quantum = if low == high { quantum(low) } else { 0.0 };
        Terms {
            range: [low, high],
            reach: [(-low).max(0.0), high.max(0.0)],
            quantum,
            infinite,
            nan,
            liberties,
            ..Terms::NONE
        }
        .whole()
    }

    /// Whether this is more than one plain product.
    pub fn is_compound(&self) -> bool {
        self.additions > 0.0 || self.roundings > 1.0
    }

    /// Whether some order of the factors could overflow or underflow on the way, if rounding grows them by this much.
    pub fn may_leave_range(&self, format: Float, growth: f64) -> bool {
        self.extremes[0] < format.min_normal() * growth || self.extremes[1] * growth > format.max_finite()
    }

    /// The same as one factor, which is not taken apart.
    fn whole(self) -> Terms {
        let [low, high] = self.range.map(f64::abs);
        let least = [low, high].into_iter().filter(|&end| end > 0.0).fold(1.0, f64::min);
        Terms { extremes: [least, low.max(high).max(1.0)], ..self }
    }

    fn magnitude(&self) -> f64 {
        self.reach[0] + self.reach[1]
    }

    /// Whether no term can be infinite or NaN.
    fn is_tame(&self) -> bool {
        !self.nan && self.infinite == [false; 2]
    }

    pub fn plus(self, other: Terms) -> Terms {
        let add = |a: [f64; 2], b: [f64; 2]| [a[0] + b[0], a[1] + b[1]];
        let rounds = self.magnitude() != 0.0 && other.magnitude() != 0.0;
        Terms {
            range: add(self.range, other.range),
            reach: add(self.reach, other.reach),
            extremes: [self.extremes[0].min(other.extremes[0]), self.extremes[1].max(other.extremes[1])],
            additions: self.additions + other.additions + f64::from(rounds),
            roundings: self.roundings.max(other.roundings),
            quantum: self.quantum.min(other.quantum),
            underflows: self.underflows + other.underflows + f64::from(rounds),
            infinite: [0, 1].map(|side| self.infinite[side] || other.infinite[side]),
            nan: self.nan || other.nan,
            finite: self.finite && other.finite,
            liberties: self.liberties | other.liberties,
        }
    }

    pub fn negated(self) -> Terms {
        let Terms { range: [low, high], reach: [below, above], infinite: [down, up], .. } = self;
        Terms { range: [-high, -low], reach: [above, below], infinite: [up, down], ..self }
    }

    /// A term that is itself a rounded stand-in for the true one, unless it is a power of two.
    pub fn rounded_before(self) -> Terms {
        if self.quantum == self.magnitude() {
            self
        } else {
            Terms { roundings: self.roundings + 1.0, quantum: 0.0, ..self }
        }
    }

    /// A reciprocal, whose factors are those of its divisor turned over.
    pub fn inverting(self, divisor: &Terms) -> Terms {
        let [least, greatest] = divisor.extremes;
        // A product of small divisors underflows while its reciprocal is still 4 times short of overflowing.
        let largest = if least < 1.0 { 4.0 / least } else { 1.0 };
        let extremes = [self.extremes[0].min(1.0 / greatest), self.extremes[1].max(largest)];
        let quantum = if divisor.roundings > 0.0 { 0.0 } else { self.quantum };
        Terms { extremes, quantum, roundings: self.roundings + divisor.roundings, ..self }
    }

    /// The terms of a product of two sums, multiplied out.
    pub fn times(self, other: Terms, format: Float) -> Terms {
        let ([a, b], [c, d]) = (self.range, other.range);
        let corners = [a * c, a * d, b * c, b * d];
        let range =
            [corners.into_iter().fold(f64::INFINITY, f64::min), corners.into_iter().fold(f64::NEG_INFINITY, f64::max)];
        let ([below, above], [under, over]) = (self.reach, other.reach);
        let is_zero = self.magnitude() == 0.0 || other.magnitude() == 0.0;
        let finite = Terms {
            range,
            reach: [below * over + above * under, below * under + above * over],
            extremes: [0, 1].map(|end| self.extremes[end] * other.extremes[end]),
            additions: self.additions + other.additions,
            roundings: if is_zero { 0.0 } else { self.roundings + other.roundings + 1.0 },
            quantum: if is_zero { f64::INFINITY } else { self.quantum * other.quantum },
            underflows: self.underflows * other.magnitude() + other.underflows * self.magnitude() + f64::from(!is_zero),
            liberties: self.liberties | other.liberties,
            ..Terms::NONE
        };
        if self.is_tame() && other.is_tame() {
            return finite;
        }
        let signs = |x: &Terms| [0, 1].map(|side| x.infinite[side] || x.reach[side] > 0.0);
        let may_vanish = |x: &Terms| x.finite && x.range[0] < format.min_normal() && x.range[1] > -format.min_normal();
        let reaches =
            |x: &Terms, y: &Terms, side: usize| x.infinite[side] && signs(y)[1] || x.infinite[1 - side] && signs(y)[0];
        Terms {
            infinite: [0, 1].map(|side| reaches(&self, &other, side) || reaches(&other, &self, side)),
            nan: self.nan
                || other.nan
                || !self.is_tame() && may_vanish(&other)
                || !other.is_tame() && may_vanish(&self),
            finite: self.finite && other.finite || self == Terms::PADDING,
            ..finite
        }
    }

    /// Every result that some order of the sum can give.
    pub fn allowed(self, format: Float, contract: &Contract) -> Allowed {
        let (unit, max) = (unit_roundoff(contract.precision_of(format)), format.max_finite());
        let underflow = if contract.flushes(format) { format.min_normal() } else { format.min_normal() * unit * 2.0 };
        let is_exact = self.quantum >= underflow && self.magnitude() * unit <= self.quantum * 0.5;
        // The bounds are themselves computed in f64, and so carry as many roundings again.
        let relative =
            if is_exact { 0.0 } else { (self.additions + self.roundings) * (unit + f64::EPSILON) * (1.0 + 4.0 * unit) };
        let error =
            self.magnitude() * relative + if self.quantum >= underflow { 0.0 } else { self.underflows * underflow };
        let overflows = self.reach.map(|reach| reach * (1.0 + relative) > max || reach.is_nan());
        let infinite = [0, 1].map(|side| self.infinite[side] || overflows[side]);
        let liberties = self.liberties | Liberty::Order;
        let ends = [self.range[0] - error, self.range[1] + error];
        let mut allowed = match (self.finite, infinite) {
            (true, [below, above]) => {
                let low = if below || ends[0].is_nan() { f64::NEG_INFINITY } else { ends[0] };
                Allowed::range(
                    format,
                    [low, if above || ends[1].is_nan() { f64::INFINITY } else { ends[1] }],
                    liberties,
                )
            }
            (false, _) => {
                let sides =
                    [f64::NEG_INFINITY, f64::INFINITY].into_iter().zip(self.infinite).filter(|&(_, possible)| possible);
                let values = if self.is_only_nan() {
                    Default::default()
                } else {
                    sides.map(|(value, _)| format.encode(value)).collect()
                };
                Allowed::of(Element::Float(format), values, false, liberties)
            }
        };
        if self.nan || infinite == [true; 2] || infinite.contains(&true) && format.round(f64::INFINITY).is_nan() {
            (allowed.nan, allowed.liberties) = (true, liberties | Liberty::NanBits);
        }
        if contract.reassociates && self.magnitude().is_finite() {
            allowed.terms = Some(Box::new(Terms { infinite, nan: allowed.nan, ..self }));
        }
        contract.narrowed(allowed, Element::Float(format))
    }

    fn is_only_nan(&self) -> bool {
        self.nan && self.infinite == [false; 2]
    }
}

impl std::iter::Sum for Terms {
    fn sum<I: Iterator<Item = Terms>>(terms: I) -> Terms {
        terms.fold(Terms::NONE, Terms::plus)
    }
}

/// Every result that some order of a product can give; anything, if one could overflow or underflow on the way.
pub fn product<'a>(factors: impl Iterator<Item = &'a Allowed>, format: Float, contract: &Contract) -> Allowed {
    let one = Terms::of(&Allowed::exactly(format.encode(1.0)), format, contract);
    let all = factors.fold(one, |product, factor| product.times(Terms::of(factor, format, contract).whole(), format));
    let growth = libm::exp(all.roundings * unit_roundoff(format));
    if all.may_leave_range(format, growth) {
        return Allowed::any(all.liberties | Liberty::Order);
    }
    Terms { roundings: all.roundings * growth, underflows: 0.0, ..all }.allowed(format, contract)
}

fn unit_roundoff(format: Float) -> f64 {
    0.5 / (1_u64 << format.fraction_bits()) as f64
}

/// The greatest power of two that divides a finite number.
fn quantum(value: f64) -> f64 {
    let (fraction, exponent) = libm::frexp(value);
    let significand = (fraction.abs() * (1_u64 << 53) as f64) as u64;
    if value == 0.0 { f64::INFINITY } else { libm::ldexp(1.0, exponent - 53 + significand.trailing_zeros() as i32) }
}
