//! The reasons why more than one result can be right.

use std::ops::{BitOr, BitOrAssign};

/// A freedom that a contract gives a compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Liberty {
    /// The sign and payload of a NaN.
    NanBits,
    /// Which of two equal zeros an op returns.
    ZeroSign,
    /// A product that is added without being rounded first.
    FusedMultiplyAdd,
    /// The error of a library function, within its budget.
    Accuracy,
    /// A case for which the contract gives no result.
    Open,
    /// The order of a sum or a product of many numbers.
    Order,
    /// A subnormal number that is read or written as zero.
    Flushing,
    /// A narrow float that is kept unrounded between ops.
    ExcessPrecision,
    /// Separate sums and products that are regrouped or multiplied out.
    Reassociation,
    /// A quotient that is computed as a product with the reciprocal.
    Reciprocal,
    /// A minimum or a maximum that passes over NaN.
    NanOrder,
    /// A quantized result that is a step away from the nearest.
    QuantizedRounding,
    /// An `f32` that is kept in a narrower format, because the user asked for that.
    Narrowing,
    /// An overflow or an underflow between two ops, which a rewrite of both avoids.
    HiddenOverflow,
    /// A signed integer that has wrapped, and that a rewrite takes not to have. Also a convolution that saturates.
    SignedOverflow,
    /// An `f32` operand of a matrix product or a convolution that is cut to the 10 bits of fraction of TensorFloat-32.
    TensorFloat,
    /// An infinity that depends on no argument, and that a converter replaces by the last finite number.
    FiniteConstants,
    /// No freedom of the contract's: the reference has no bound here.
    Unbounded,
    /// An op whose flags promise something that does not hold, and all that is computed from it.
    Poison,
}

impl Liberty {
    const NAMED: [(Liberty, &str); 19] = [
        (Liberty::NanBits, "nan-bits"),
        (Liberty::ZeroSign, "zero-sign"),
        (Liberty::FusedMultiplyAdd, "fused-multiply-add"),
        (Liberty::Accuracy, "ulp-budget"),
        (Liberty::Open, "left-open"),
        (Liberty::Order, "reduction-order"),
        (Liberty::Flushing, "flush-subnormals"),
        (Liberty::ExcessPrecision, "excess-precision"),
        (Liberty::Reassociation, "reassociation"),
        (Liberty::Reciprocal, "reciprocal"),
        (Liberty::NanOrder, "nan-order"),
        (Liberty::QuantizedRounding, "quantized-rounding"),
        (Liberty::Narrowing, "narrowing"),
        (Liberty::HiddenOverflow, "hidden-overflow"),
        (Liberty::SignedOverflow, "signed-overflow"),
        (Liberty::TensorFloat, "tf32"),
        (Liberty::FiniteConstants, "finite-constants"),
        (Liberty::Unbounded, "no-bound"),
        (Liberty::Poison, "poison"),
    ];

    /// Those that a contract can grant, and [`Contract::without`](crate::Contract::without) take away. The other three
    /// only say why an element was not judged.
    pub const SWITCHABLE: Liberties =
        Liberties { bits: !Liberties::of(&[Liberty::Open, Liberty::Unbounded, Liberty::Poison]).bits };

    /// The name that reports and `--forbid` use.
    pub fn name(self) -> &'static str {
        Liberty::NAMED[self as usize].1
    }

    /// The liberty of this name.
    pub fn named(name: &str) -> Option<Liberty> {
        Liberty::NAMED.into_iter().find(|(_, own)| *own == name).map(|(liberty, _)| liberty)
    }
}

/// A set of liberties.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Liberties {
    /// Bit `n` is the liberty that is declared in place `n`.
    bits: u32,
}

impl Liberties {
    /// The empty set.
    pub const NONE: Liberties = Liberties { bits: 0 };

    /// The set of these.
    #[inline]
    pub const fn of(liberties: &[Liberty]) -> Liberties {
        let mut all = Liberties::NONE;
        let mut rest = liberties;
        while let [first, others @ ..] = rest {
            all = all.with(*first);
            rest = others;
        }
        all
    }

    /// The same with one more.
    pub const fn with(self, liberty: Liberty) -> Liberties {
        Liberties { bits: self.bits | 1 << liberty as u32 }
    }

    /// Those of both sets.
    pub const fn union(self, others: Liberties) -> Liberties {
        Liberties { bits: self.bits | others.bits }
    }

    /// Those that are not among `others`.
    pub const fn without(self, others: Liberties) -> Liberties {
        Liberties { bits: self.bits & !others.bits }
    }

    /// Whether the set has one of these.
    #[inline]
    pub fn has_any(self, liberties: &[Liberty]) -> bool {
        self.without(Liberties::of(liberties)) != self
    }

    /// Whether the set has this liberty.
    #[inline]
    pub fn contains(self, liberty: Liberty) -> bool {
        self.bits & Liberties::from(liberty).bits != 0
    }

    /// The name of each liberty in the set.
    pub fn names(self) -> Vec<&'static str> {
        Liberty::NAMED.into_iter().filter(|&(liberty, _)| self.contains(liberty)).map(|(_, name)| name).collect()
    }
}

impl From<Liberty> for Liberties {
    #[inline]
    fn from(liberty: Liberty) -> Liberties {
        Liberties { bits: 1 << liberty as u32 }
    }
}

impl<T: Into<Liberties>> BitOr<T> for Liberties {
    type Output = Liberties;

    fn bitor(self, other: T) -> Liberties {
        self.union(other.into())
    }
}

impl<T: Into<Liberties>> BitOrAssign<T> for Liberties {
    fn bitor_assign(&mut self, other: T) {
        *self = *self | other;
    }
}
