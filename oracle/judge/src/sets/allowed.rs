//! The set of values that a contract allows for one element.

use super::terms::Terms;
use itertools::Itertools;
use lockstep_interp::elementwise::format;
use lockstep_interp::{Liberties, Liberty};
use lockstep_ir::{Element, Float};
use smallvec::{SmallVec, smallvec};

/// A set of floats larger than this is kept as a range.
pub const MAX_FEW: usize = 12;

pub type Bits = SmallVec<[u128; 2]>;

#[derive(Clone, Debug, PartialEq)]
pub enum Set {
    /// These bit patterns.
    Few(Bits),
    /// The floats whose [rank](Float::rank) is between these two, inclusive.
    Between(i128, i128),
    /// The complex numbers with these real and imaginary parts.
    Parts(Box<[Allowed; 2]>),
    /// Everything.
    Any,
}

/// What one element may be.
#[derive(Clone, Debug, PartialEq)]
pub struct Allowed {
    pub set: Set,
    /// Whether every NaN is allowed as well.
    pub nan: bool,
    /// Whether that is only every quiet NaN.
    pub is_quiet: bool,
    /// Why there is more than one value.
    pub liberties: Liberties,
    /// Pairs of factors whose exact product may stand in for this value in a sum.
    pub products: Vec<[Allowed; 2]>,
    /// The terms that this value is a sum of, where the contract lets them be regrouped with later ones.
    pub terms: Option<Box<Terms>>,
    /// What the value was before it was made to fit its type, where a rewrite may read that instead.
    pub ideal: Option<Box<Ideal>>,
}

/// A result before it is rounded, overflows or wraps.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ideal {
    /// The range that a narrow float is in.
    pub unrounded: Option<[f64; 2]>,
    /// Whether a float may be beyond the normal numbers of its format.
    pub has_left_range: bool,
    /// The numbers that a signed integer may be, which its type does not hold.
    pub unwrapped: Vec<i128>,
    /// Pairs of a float and 1 or -1, whose exact sum may stand in for this value in a product.
    pub addends: Vec<[Allowed; 2]>,
}

impl Ideal {
    /// What either may be.
    pub fn or(&self, other: &Ideal) -> Ideal {
        let ends = [self.unrounded, other.unrounded].into_iter().flatten();
        Ideal {
            unrounded: ends.reduce(|[a, b], [c, d]| [a.min(c), b.max(d)]),
            has_left_range: self.has_left_range || other.has_left_range,
            unwrapped: self.unwrapped.iter().chain(&other.unwrapped).copied().unique().collect(),
            addends: [&self.addends[..], &other.addends].concat(),
        }
    }
}

impl Allowed {
    pub fn new(set: Set, liberties: Liberties) -> Allowed {
        Allowed { set, nan: false, is_quiet: false, liberties, products: Vec::new(), terms: None, ideal: None }
    }

    pub fn exactly(bits: u128) -> Allowed {
        Allowed::new(Set::Few(smallvec![bits]), Liberties::default())
    }

    pub fn any(liberties: Liberties) -> Allowed {
        Allowed::new(Set::Any, liberties)
    }

    pub fn complex(parts: [Allowed; 2]) -> Allowed {
        let liberties = parts[0].liberties | parts[1].liberties;
        Allowed::new(Set::Parts(parts.into()), liberties)
    }

    /// The floats from the one nearest to `low` to the one nearest to `high`, with both zeros if either.
    pub fn range(format: Float, [low, high]: [f64; 2], liberties: Liberties) -> Allowed {
        let rank = |end: f64, zero: f64| match format.round(end) {
            0.0 => format.rank(format.encode(zero)),
            rounded if rounded.is_nan() => end.signum() as i128 * (1 << 64),
            rounded => format.rank(format.encode(rounded)),
        };
        let range = Allowed::new(Set::Few(Bits::new()), liberties).spanning(format, (rank(low, -0.0), rank(high, 0.0)));
        range.single().map_or(range, Allowed::exactly)
    }

    /// The floats from the one at or below `low` to the one at or above `high`.
    pub fn enclosing(format: Float, [low, high]: [f64; 2]) -> Allowed {
        let [below, above] = [low, high].map(|end| format.rank(format.encode(end)));
        let ranks = (below - i128::from(format.round(low) > low), above + i128::from(format.round(high) < high));
        Allowed::new(Set::Few(Bits::new()), Liberties::default()).spanning(format, ranks)
    }

    /// The smallest set that can be represented and holds these values. With `frees_nan`, one NaN stands for all.
    pub fn of(element: Element, mut values: Bits, frees_nan: bool, liberties: Liberties) -> Allowed {
        if let Element::Complex(format) = element {
            let part = |at: usize| values.iter().map(|&bits| format.parts(bits)[at]).collect();
            return Allowed::complex(
                [0, 1].map(|at| Allowed::of(Element::Float(format), part(at), frees_nan, liberties)),
            );
        }
        values.sort_unstable();
        values.dedup();
        let mut allowed = Allowed::new(Set::Few(values), liberties);
        match (element.float(), &allowed.set) {
            (Some(format), Set::Few(values)) if values.len() > MAX_FEW => allowed = allowed.hull(format),
            (None, Set::Few(values)) if values.len() > MAX_FEW => allowed.set = Set::Any,
            (Some(format), _) if frees_nan => allowed.free_nan(format),
            _ => {}
        }
        if allowed.single().is_some() {
            allowed.liberties = Liberties::default();
        }
        allowed
    }

    /// The same values, without what a rewrite could use in their place.
    pub fn settled(&self) -> Allowed {
        let set = match &self.set {
            Set::Parts(parts) => Set::Parts(parts.each_ref().map(Allowed::settled).into()),
            set => set.clone(),
        };
        Allowed { nan: self.nan, is_quiet: self.is_quiet, ..Allowed::new(set, self.liberties) }
    }

    /// Lets one NaN among the members stand for all.
    pub fn free_nan(&mut self, format: Float) {
        if let Set::Few(values) = &mut self.set
            && values.iter().any(|&bits| format.decode(bits).is_nan())
        {
            values.retain(|bits| !format.decode(*bits).is_nan());
            self.nan = true;
            self.liberties |= Liberty::NanBits;
        }
    }

    /// Whether a signalling NaN is among the members.
    pub fn may_signal(&self, format: Float) -> bool {
        let signals = |&bits: &u128| format.decode(bits).is_nan() && bits >> (format.fraction_bits() - 1) & 1 == 0;
        self.nan && !self.is_quiet || matches!(&self.set, Set::Few(values) if values.iter().any(signals))
    }

    /// The only value allowed, if there is just one.
    #[inline]
    pub fn single(&self) -> Option<u128> {
        if let (Set::Few(values), false) = (&self.set, self.nan) {
            values.iter().copied().exactly_one().ok()
        } else {
            None
        }
    }

    /// The ranks of the least and the greatest number in a set of floats.
    pub fn bounds(&self, format: Float) -> Option<(i128, i128)> {
        match &self.set {
            Set::Few(values) => {
                let numbers = values.iter().filter(|&&bits| !format.decode(bits).is_nan());
                numbers.map(|&bits| format.rank(bits)).minmax().into_option()
            }
            Set::Between(low, high) => Some((*low, *high)),
            Set::Any | Set::Parts(_) => None,
        }
    }

    /// The least and the greatest number in a set of floats.
    pub fn ends(&self, format: Float) -> Option<[f64; 2]> {
        self.bounds(format).map(|(low, high)| [low, high].map(|rank| format.decode(format.at_rank(rank))))
    }

    /// Adds the floats from `low` to `high`, and all between them and those already allowed.
    pub fn spanning(mut self, format: Float, (low, high): (i128, i128)) -> Allowed {
        if self.set != Set::Any {
            self.free_nan(format);
            let (own_low, own_high) = self.bounds(format).unwrap_or((low, high));
            let [low, high] = [low.min(own_low), high.max(own_high)].map(|rank| format.rank(format.at_rank(rank)));
            self.set = if high - low < MAX_FEW as i128 {
                Set::Few((low..=high).map(|rank| format.at_rank(rank)).collect())
            } else {
                Set::Between(low, high)
            };
        }
        self
    }

    /// Adds the floats between those allowed, and `ulps` more on each side.
    pub fn widened(self, format: Float, ulps: u32) -> Allowed {
        match self.bounds(format) {
            Some((low, high)) => self.spanning(format, (low - i128::from(ulps), high + i128::from(ulps))),
            None => self,
        }
    }

    /// Adds the floats between those allowed.
    pub fn hull(self, format: Float) -> Allowed {
        self.widened(format, 0)
    }

    /// Adds the zero of each subnormal member's sign.
    pub fn with_flushing(&self, format: Float) -> Allowed {
        let is_subnormal =
            |bits: &&u128| **bits & !format.sign() != 0 && format.decode(**bits).abs() < format.min_normal();
        let candidates: &[u128] = match &self.set {
            Set::Parts(parts) => return Allowed::complex(parts.each_ref().map(|part| part.with_flushing(format))),
            Set::Few(values) => values,
            // A range with a subnormal number inside it has one at an end too, or else has zero.
            &Set::Between(low, high) => &[low, high].map(|rank| format.at_rank(rank)),
            _ => &[],
        };
        candidates.iter().filter(is_subnormal).fold(self.clone(), |set, bits| {
            set.union(Allowed::exactly(bits & format.sign()), format, Liberty::Flushing)
        })
    }

    /// Adds the other zero, if there is one zero.
    pub fn with_both_zeros(&self, format: Float) -> Allowed {
        let set = match &self.set {
            Set::Parts(parts) => return Allowed::complex(parts.each_ref().map(|part| part.with_both_zeros(format))),
            Set::Few(values) if values.contains(&0) != values.contains(&format.sign()) => {
                Set::Few(values.iter().copied().chain([0, format.sign()]).sorted().dedup().collect())
            }
            &Set::Between(0, high) => Set::Between(-1, high),
            &Set::Between(low, -1) => Set::Between(low, 0),
            _ => return self.clone(),
        };
        Allowed { set, liberties: self.liberties | Liberty::ZeroSign, ..self.clone() }
    }

    /// The floats that either set allows. If `other` adds any, that is put down to `liberty`.
    pub fn union(mut self, other: Allowed, format: Float, liberty: impl Into<Liberties>) -> Allowed {
        let has = |bits: &u128| self.contains(Element::Float(format), *bits);
        if (&self.set, self.nan) == (&other.set, other.nan)
            || matches!(&other.set, Set::Few(more) if (self.nan || !other.nan) && more.iter().all(has))
        {
            return self;
        }
        let liberties = self.liberties | other.liberties | liberty;
        let nan = self.nan || other.nan;
        match (&self.set, &other.set, other.bounds(format)) {
            (Set::Few(own), Set::Few(more), _) => {
                self = Allowed::of(Element::Float(format), own.iter().chain(more).copied().collect(), true, liberties);
            }
            (_, Set::Any, _) => self.set = Set::Any,
            (_, _, Some(bounds)) => self = self.spanning(format, bounds),
            (_, _, None) => {}
        }
        Allowed { liberties, nan: nan || self.nan, is_quiet: false, ..self }
    }

    /// The values of any type that either set allows. If there are several, that is put down to `reason` too.
    pub fn either(&self, other: &Allowed, element: Element, reason: Liberties) -> Allowed {
        let liberties = self.liberties | other.liberties | reason;
        let both = match (&self.set, &other.set, element) {
            (Set::Few(ours), Set::Few(theirs), _) => {
                let both = Allowed::of(element, ours.iter().chain(theirs).copied().collect(), false, liberties);
                let nan = both.nan || self.nan || other.nan;
                Allowed { nan, liberties: if nan { liberties } else { both.liberties }, ..both }
            }
            (Set::Parts(ours), Set::Parts(theirs), Element::Complex(format)) => {
                Allowed::complex([0, 1].map(|at| ours[at].either(&theirs[at], Element::Float(format), reason)))
            }
            (_, _, Element::Float(format)) => self.settled().union(other.clone(), format, liberties),
            _ => Allowed::any(liberties),
        };
        let ideal = [self, other].into_iter().filter_map(|set| set.ideal.clone()).reduce(|a, b| a.or(&b).into());
        Allowed { products: [&self.products[..], &other.products].concat(), ideal, ..both }
    }

    pub fn contains(&self, element: Element, bits: u128) -> bool {
        let format = format(element);
        let is_nan = element.is_float() && format.decode(bits).is_nan();
        match &self.set {
            _ if is_nan && self.nan => !self.is_quiet || bits >> (format.fraction_bits() - 1) & 1 == 1,
            Set::Few(values) => values.contains(&bits),
            Set::Between(low, high) => !is_nan && (*low..=*high).contains(&format.rank(bits)),
            Set::Parts(parts) => {
                parts.iter().zip(format.parts(bits)).all(|(part, bits)| part.contains(Element::Float(format), bits))
            }
            Set::Any => true,
        }
    }
}
