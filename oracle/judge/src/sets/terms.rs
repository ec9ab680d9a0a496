//! What is known of the terms of a sum of floats, and what adding and multiplying such sums does to it.

use lockstep_interp::Liberties;
use lockstep_ir::Float;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

/// Something on each side of zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sides<T> {
    pub below: T,
    pub above: T,
}

impl<T> Sides<T> {
    fn swapped(self) -> Sides<T> {
        Sides { below: self.above, above: self.below }
    }
}

impl Sides<bool> {
    pub fn any(self) -> bool {
        self.below || self.above
    }

    pub fn or(self, other: Sides<bool>) -> Sides<bool> {
        Sides { below: self.below || other.below, above: self.above || other.above }
    }
}

/// What is known of the terms of a sum.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Terms {
    /// The least and the greatest true sum of the finite terms.
    pub range: Interval,
    /// How far from zero a partial sum can get.
    pub reach: Sides<f64>,
    /// The least and the greatest magnitude that a product of some of the factors can have, leaving zeros aside.
    pub extremes: Interval,
    /// How many additions a term can go through.
    pub additions: f64,
    /// How many other times it can be rounded on its way.
    pub roundings: f64,
    /// A power of two that divides every term; 0 if none is known.
    pub quantum: f64,
    /// How many results on the way could underflow, weighted by the factors that came after.
    pub underflows: f64,
    /// Whether a term may be infinite.
    pub infinite: Sides<bool>,
    pub nan: bool,
    /// Whether a term may be zero, which an infinite factor makes NaN when it is multiplied out.
    pub has_zero: bool,
    /// Whether every term may be finite.
    pub finite: bool,
    pub liberties: Liberties,
}

impl Terms {
    /// The empty sum.
    pub const NONE: Terms = Terms {
        range: Interval { low: 0.0, high: 0.0 },
        reach: Sides { below: 0.0, above: 0.0 },
        extremes: Interval { low: 1.0, high: 1.0 },
        additions: 0.0,
        roundings: 0.0,
        quantum: f64::INFINITY,
        underflows: 0.0,
        infinite: Sides { below: false, above: false },
        nan: false,
        has_zero: false,
        finite: true,
        liberties: Liberties::NONE,
    };

    /// The zero that pads a convolution. Kernels may skip it, so it does not have to turn an infinity into NaN.
    pub const PADDING: Terms = Terms { roundings: -1.0, has_zero: true, ..Terms::NONE };

    /// Whether this is more than one plain product.
    pub fn is_compound(&self) -> bool {
        self.additions > 0.0 || self.roundings > 1.0
    }

    /// Whether some order of the factors could overflow or underflow on the way, if rounding grows them by this much.
    pub fn may_leave_range(&self, format: Float, growth: f64) -> bool {
        self.extremes.low < format.min_normal() * growth || self.extremes.high * growth > format.max_finite()
    }

    /// The same as one factor, which is not taken apart.
    pub fn whole(self) -> Terms {
        let [low, high] = [self.range.low, self.range.high].map(f64::abs);
        let least = [low, high].into_iter().filter(|&end| end > 0.0).fold(1.0, f64::min);
        Terms { extremes: Interval { low: least, high: low.max(high).max(1.0) }, ..self }
    }

    #[inline]
    pub fn magnitude(&self) -> f64 {
        self.reach.below + self.reach.above
    }

    /// Whether no term can be infinite or NaN.
    #[inline]
    fn is_tame(&self) -> bool {
        !self.nan && !self.infinite.any()
    }

    #[inline]
    pub fn plus(self, other: Terms) -> Terms {
        let rounds = self.magnitude() != 0.0 && other.magnitude() != 0.0;
        Terms {
            range: Interval { low: self.range.low + other.range.low, high: self.range.high + other.range.high },
            reach: Sides { below: self.reach.below + other.reach.below, above: self.reach.above + other.reach.above },
            extremes: Interval {
                low: self.extremes.low.min(other.extremes.low),
                high: self.extremes.high.max(other.extremes.high),
            },
            additions: self.additions + other.additions + f64::from(rounds),
            roundings: self.roundings.max(other.roundings),
            quantum: self.quantum.min(other.quantum),
            underflows: self.underflows + other.underflows + f64::from(rounds),
            infinite: self.infinite.or(other.infinite),
            nan: self.nan || other.nan,
            has_zero: self.has_zero || other.has_zero,
            finite: self.finite && other.finite,
            liberties: self.liberties | other.liberties,
        }
    }

    pub fn negated(self) -> Terms {
        let range = Interval { low: -self.range.high, high: -self.range.low };
        Terms { range, reach: self.reach.swapped(), infinite: self.infinite.swapped(), ..self }
    }

    /// The same terms, each with so many more roundings.
    pub fn with_roundings(self, more: f64) -> Terms {
        if more == 0.0 { self } else { Terms { roundings: self.roundings + more, quantum: 0.0, ..self } }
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
        let Interval { low: least, high: greatest } = divisor.extremes;
        // A product of small divisors underflows while its reciprocal is still 4 times short of overflowing.
        let largest = if least < 1.0 { 4.0 / least } else { 1.0 };
        let extremes = Interval { low: self.extremes.low.min(1.0 / greatest), high: self.extremes.high.max(largest) };
        let quantum = if divisor.roundings > 0.0 { 0.0 } else { self.quantum };
        Terms { extremes, quantum, roundings: self.roundings + divisor.roundings, ..self }
    }

    /// The terms of a product of two sums, multiplied out.
    #[inline]
    pub fn times(self, other: Terms, format: Float) -> Terms {
        let [ours, theirs] = [self.range, other.range];
        let corners = [ours.low * theirs.low, ours.low * theirs.high, ours.high * theirs.low, ours.high * theirs.high];
        let is_zero = self.magnitude() == 0.0 || other.magnitude() == 0.0;
        let products = (self.additions + 1.0) * (other.additions + 1.0);
        // What may have been flushed is no longer known exactly, however large the next factor makes it.
        let quantum = |x: &Terms| if x.underflows > 0.0 && x.quantum < format.min_normal() { 0.0 } else { x.quantum };
        // A sum may stay one factor.
        let greatest = |x: &Terms| x.extremes.high.max(x.range.high).max(-x.range.low);
        let finite = Terms {
            range: Interval {
                low: corners.into_iter().fold(f64::INFINITY, f64::min),
                high: corners.into_iter().fold(f64::NEG_INFINITY, f64::max),
            },
            reach: Sides {
                below: self.reach.below * other.reach.above + self.reach.above * other.reach.below,
                above: self.reach.below * other.reach.below + self.reach.above * other.reach.above,
            },
            extremes: Interval {
                low: self.extremes.low * other.extremes.low,
                high: greatest(&self) * greatest(&other),
            },
            additions: products - 1.0,
            roundings: if is_zero { 0.0 } else { self.roundings + other.roundings + 1.0 },
            quantum: if is_zero { f64::INFINITY } else { quantum(&self) * quantum(&other) },
            underflows: self.underflows * other.magnitude()
                + other.underflows * self.magnitude()
                + if is_zero { 0.0 } else { products },
            has_zero: self.has_zero || other.has_zero,
            liberties: self.liberties | other.liberties,
            ..Terms::NONE
        };
        if self.is_tame() && other.is_tame() {
            return finite;
        }
        let may_vanish = |x: &Terms| {
            x.has_zero || x.finite && x.range.low < format.min_normal() && x.range.high > -format.min_normal()
        };
        Terms {
            infinite: self.infinities_times(&other).or(other.infinities_times(&self)),
            nan: self.nan
                || other.nan
                || !self.is_tame() && may_vanish(&other)
                || !other.is_tame() && may_vanish(&self),
            finite: self.finite && other.finite || self == Terms::PADDING,
            ..finite
        }
    }

    /// What this one's infinite terms may become when they are multiplied by `factor`.
    fn infinities_times(&self, factor: &Terms) -> Sides<bool> {
        let negative = factor.infinite.below || factor.reach.below > 0.0;
        let positive = factor.infinite.above || factor.reach.above > 0.0;
        let Sides { below, above } = self.infinite;
        Sides { below: below && positive || above && negative, above: above && positive || below && negative }
    }
}
