//! The definition of an elementwise op: its kernels, and the facts that let bounds be carried through them.

use super::accuracy::Accuracy;
use super::flags::{Flags, Promise};
use crate::Facts;
use crate::kernel::{Kernel, Lanes};
use crate::signature::Signature;
use lockstep_ir::Words;

/// An op of which each element of a result depends only on the same element of the operands.
pub struct ElementwiseOp {
    /// The name with its dialect.
    pub name: &'static str,
    pub(crate) signature: Signature,
    /// One for each result.
    pub kernels: &'static [Kernel],
    /// Whether only tensor ops reach it. It then has no name in MLIR, and no standard lists its special cases.
    pub is_internal: bool,
    /// The form of its error, if compilers only approximate it.
    pub accuracy: Option<Accuracy>,
    /// Its part in the rewrites that compilers make.
    pub role: Role,
    /// What it does with a NaN.
    pub nan_handling: NanHandling,
    /// Where it is monotone in each float operand.
    pub monotone: Monotone,
    /// Whether some contract makes it trap on some operands.
    pub traps: Traps,
    /// What kind of number it gives, beyond what the type says.
    pub gives: Gives,
    /// Whether its float result is an exact one, correctly rounded, so that a wider format would hold more of it.
    pub rounds: bool,
    /// Whether it has special cases that ignore a NaN, which they do only for a quiet one.
    pub ignores_quiet_nan: bool,
    /// Whether it is a minimum or a maximum that gives the operand which is a number.
    pub passes_over_nan: bool,
    /// Whether it is exact, but tells cases apart by whether an operand is zero.
    pub tests_for_zero: bool,
    /// Whether it is the product of complex numbers, which has no [`Role`] and yet can be multiplied out.
    pub distributes: bool,
    /// Whether it is the quotient of complex numbers, which has no [`Role`] either.
    pub divides: bool,
    /// Whether it is the angle of a point, which jumps by a turn where the first operand passes zero.
    pub is_angle: bool,
    /// Whether the sign of a zero part of a complex operand picks a side, as it does on a branch cut.
    pub has_branch_cuts: bool,
    /// Whether it reads integers as signed numbers, so that it means the same on wider ones.
    pub reads_signed: bool,
    /// Its signed result before that wraps, given the first and the last operand.
    pub unwrapped: Option<fn(i128, i128) -> i128>,
    /// Whether it makes some one value of poison.
    pub freezes: bool,
    pub(super) promise: Option<Promise>,
    pub(crate) lowering: Lowering,
    facts: Facts,
}

/// What an op is to a compiler that rewrites arithmetic on floats.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// `x + y`.
    Sum,
    /// `x - y`.
    Difference,
    /// `x * y`.
    Product,
    /// `x / y`.
    Quotient,
    /// `x * y + z`, rounded once.
    MultiplyAdd,
    /// `-x`.
    Negation,
    /// The floor of `x / y`.
    FlooredQuotient,
    /// The square root.
    SquareRoot,
    /// `x` to the power `y`.
    Power,
    /// The natural logarithm.
    Logarithm,
    /// A minimum or a maximum in which NaN wins.
    Extremum {
        /// The name of the op that passes over NaN instead.
        ignoring_nan: &'static str,
    },
    /// None of these.
    Other,
}

impl Role {
    /// Whether it is a sum or a difference.
    #[inline]
    pub fn is_sum(self) -> bool {
        matches!(self, Role::Sum | Role::Difference)
    }

    /// Whether it can be part of a fused multiply-add.
    #[inline]
    pub fn is_fusable(self) -> bool {
        self.is_sum() || matches!(self, Role::Product | Role::Quotient | Role::Negation)
    }
}

/// What an op does with a NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NanHandling {
    /// A NaN that comes out may have any bits.
    Computes,
    /// Only the sign can change.
    Moves,
    /// The bits come out as an integer.
    Reinterprets,
}

/// On which ranges an op is monotone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Monotone {
    /// None is known.
    Nowhere,
    /// On either side of zero.
    AroundZero,
    /// Everywhere but at -1, 0 and 1.
    AroundUnits,
    /// The same, within one quarter of a turn.
    WithinQuadrant,
    /// The same, if the exponent is one of a few numbers or the base is positive.
    LikePower,
}

/// Whether some contract makes an op trap on some operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Traps {
    /// None does.
    Never,
    /// Only where it is marked `signed_count`.
    OnSignedCount,
    /// On any use of it.
    Sometimes,
}

/// What kind of number an op gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gives {
    /// Any of its type.
    Any,
    /// A float without a fraction.
    Whole,
    /// An integer that is to be read as unsigned.
    Unsigned,
}

/// How an op on the elements of a tensor is written in scalar and SIMD code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lowering {
    /// As itself, on single numbers. An internal op cannot be.
    Scalar,
    /// As itself, and SIMD instruction sets have it in common for lanes of at least this width.
    Vector { least_width: u32 },
    /// As nothing where both sides have one scalar type, and otherwise as itself.
    Cast,
    /// By way of `i32`, if the result is narrower.
    ToInteger,
    /// By way of `i32`, if the operand is narrower, with the op that extends it.
    FromInteger { extension: &'static str },
    /// As `1 / sqrt(x)`.
    ReciprocalRoot,
    /// As `floor(x / y)`.
    FlooredQuotient,
    /// As `1 / (1 + exp(-x))`.
    Logistic,
}

impl ElementwiseOp {
    pub(super) const fn new(name: &'static str, signature: Signature, kernels: &'static [Kernel]) -> Self {
        ElementwiseOp {
            name,
            signature,
            kernels,
            is_internal: false,
            accuracy: None,
            role: Role::Other,
            nan_handling: NanHandling::Computes,
            monotone: Monotone::Nowhere,
            traps: Traps::Never,
            gives: Gives::Any,
            rounds: false,
            ignores_quiet_nan: false,
            passes_over_nan: false,
            tests_for_zero: false,
            distributes: false,
            divides: false,
            is_angle: false,
            has_branch_cuts: false,
            reads_signed: false,
            unwrapped: None,
            freezes: false,
            promise: None,
            lowering: Lowering::Scalar,
            facts: Facts::SCALAR,
        }
    }

    pub(super) const fn internal(name: &'static str, signature: Signature, kernels: &'static [Kernel]) -> Self {
        Self { is_internal: true, ..Self::new(name, signature, kernels) }
    }

    pub(super) const fn approximate(self) -> Self {
        self.accuracy(Accuracy::RELATIVE)
    }

    pub(super) const fn accuracy(self, accuracy: Accuracy) -> Self {
        Self { accuracy: Some(accuracy), ..self }
    }

    pub(super) const fn role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    pub(super) const fn nan_handling(self, nan_handling: NanHandling) -> Self {
        Self { nan_handling, ..self }
    }

    pub(super) const fn monotone(self) -> Self {
        self.monotone_only(Monotone::AroundZero)
    }

    pub(super) const fn monotone_only(self, monotone: Monotone) -> Self {
        Self { monotone, ..self }
    }

    pub(super) const fn traps(self, traps: Traps) -> Self {
        Self { traps, ..self }
    }

    pub(super) const fn gives(self, gives: Gives) -> Self {
        Self { gives, ..self }
    }

    pub(super) const fn rounding(self) -> Self {
        Self { rounds: true, ..self }
    }

    pub(super) const fn ignoring_quiet_nan(self) -> Self {
        Self { ignores_quiet_nan: true, ..self }
    }

    pub(super) const fn passing_over_nan(self) -> Self {
        Self { passes_over_nan: true, ..self }
    }

    pub(super) const fn testing_for_zero(self) -> Self {
        Self { tests_for_zero: true, ..self }
    }

    pub(super) const fn distributing(self) -> Self {
        Self { distributes: true, ..self }
    }

    pub(super) const fn dividing(self) -> Self {
        Self { divides: true, ..self }
    }

    pub(super) const fn angle(self) -> Self {
        Self { is_angle: true, ..self }
    }

    pub(super) const fn with_branch_cuts(self) -> Self {
        Self { has_branch_cuts: true, ..self }
    }

    pub(super) const fn signed(self) -> Self {
        Self { reads_signed: true, ..self }
    }

    pub(super) const fn poisoned_if(self, promise: Promise) -> Self {
        Self { promise: Some(promise), ..self }
    }

    pub(super) const fn freezing(self) -> Self {
        Self { freezes: true, ..self }
    }

    pub(super) const fn wrapping(self, unwrapped: fn(i128, i128) -> i128) -> Self {
        Self { unwrapped: Some(unwrapped), ..self }
    }

    pub(super) const fn lowering(self, lowering: Lowering) -> Self {
        Self { lowering, ..self }
    }

    pub(super) const fn vectorized(self) -> Self {
        self.lowering(Lowering::Vector { least_width: 8 })
    }

    pub(super) const fn counted(self) -> Self {
        Self { facts: Facts { takes_count: true, ..self.facts }, ..self }
    }

    pub(super) const fn shift(self) -> Self {
        Self { facts: Facts { is_shift: true, ..self.facts }, ..self }.counted()
    }

    pub(super) const fn division(self) -> Self {
        Self { facts: Facts { is_division: true, ..self.facts }, traps: Traps::Sometimes, ..self }
    }

    /// Runs one of its kernels, and notes where the flags of this use do not hold.
    #[inline]
    pub(crate) fn run(&self, kernel: Kernel, lanes: &mut Lanes) -> Words {
        let results = kernel(lanes);
        let flags = Flags::of(lanes.attributes);
        if flags != Flags::default() {
            flags.note_poison(self, lanes, &results);
        }
        results
    }

    /// The facts about some use of it.
    pub fn facts(&self) -> Facts {
        Facts {
            may_trap: self.traps != Traps::Never,
            is_monotone: self.monotone == Monotone::AroundZero,
            is_approximate: self.accuracy.is_some(),
            ..self.facts
        }
    }
}
