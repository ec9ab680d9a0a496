//! Contracts: how each compiler settles what an op leaves open, and which liberties it may take.

mod scalar;
mod tensor;

use crate::{Liberties, Liberty};
use lockstep_ir::{Float, Program};
pub use scalar::{LLVM, LLVM_SOURCE, MLIR, WASM};
pub use tensor::{LITERT, LITERT_WITHOUT_F16, STABLEHLO, STABLEHLO_CUDA, TENSORFLOW, TENSORFLOW_EAGER};

/// What one variant of a compiler promises about arithmetic.
#[derive(Clone, Copy, Debug)]
pub struct Contract {
    /// The contract's name.
    pub name: &'static str,
    /// `x / 0` and `x % 0` on integers. There is no natural result, so this is a trap or open.
    pub division_by_zero: Settled,
    /// The smallest integer divided by -1. The natural result wraps.
    pub division_overflow: Settled,
    /// A float that is NaN or outside the integer type it is converted to. The natural result saturates.
    pub float_to_int: Settled,
    /// A shift by the width of its type or more.
    pub long_shift: LongShift,
    /// Whether a negative count traps, on a shift marked `signed_count`. Otherwise it is read as unsigned.
    pub negative_shift_traps: bool,
    /// Whether a call that should trap may return anything instead, as it does once the op is fused, folded or dropped.
    pub may_skip_traps: bool,
    /// Which ops must keep the bits of a NaN. Arithmetic never has to.
    pub nan_bits: NanBits,
    /// Whether a NaN that basic arithmetic gives must be a quiet one.
    pub quiets_nans: bool,
    /// Whether a minimum or a maximum that passes over a quiet NaN may give NaN for a signalling one.
    pub spreads_signalling_nans: bool,
    /// Its own liberties, and the ground of each.
    pub grants: &'static [Grant],
    /// The contract whose other liberties it has too.
    pub base: Option<&'static Contract>,
    /// Those that are in force. [`granting`](Self::granting) sets them.
    pub liberties: Liberties,
    /// Whether each op runs by itself, so that no liberty spans two.
    pub isolates_ops: bool,
    /// Whether the processor's own `f16` arithmetic may be used, which then flushes too.
    pub computes_in_f16: bool,
    /// Whether reassociation extends to taking a common factor out of a sum of plain products.
    pub factors: bool,
    /// Whether the sign of every computed zero is free, and not only that of a sum, a difference or a logarithm.
    pub frees_every_zero: bool,
    /// The error allowed to a square root or a reciprocal, which may be a processor's estimate after a step of Newton's.
    pub estimate_ulps: u32,
    /// The error allowed to any quotient that is computed in `f32`.
    pub division_ulps: u32,
    /// A narrower format in which any `f32` may be kept and computed. No compiler may do this unasked.
    pub narrows_to: Option<Float>,
    /// The error allowed to library functions that `budgets` does not name.
    pub default_budget: Budget,
    /// The error allowed to `sin`, `cos` and `tan` in reducing their operand, in units in the last place of the angle.
    pub angle_ulps: u32,
    /// A logistic whose result is below this may be computed as the exponential.
    pub logistic_cutoff: f64,
    /// The error allowed to particular library functions.
    pub budgets: &'static [(&'static str, Budget)],
}

/// One liberty of a contract.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grant {
    /// The liberty.
    pub liberty: Liberty,
    /// Why the contract has it.
    pub ground: Ground,
}

/// Why a contract has a liberty. That a compiler takes it is no ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ground {
    /// This document grants it.
    Source(&'static str),
    /// None does, and we allow it for this reason.
    Policy(&'static str),
}

impl Liberty {
    /// This liberty, as a document grants it.
    pub const fn by_source(self, document: &'static str) -> Grant {
        Grant { liberty: self, ground: Ground::Source(document) }
    }

    /// This liberty, as our own policy.
    pub const fn by_policy(self, reason: &'static str) -> Grant {
        Grant { liberty: self, ground: Ground::Policy(reason) }
    }
}

/// Which ops must keep the bits of a NaN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NanBits {
    /// None.
    Free,
    /// Copies and bitcasts of 32 bits or more. Narrower floats may be moved as `f32`.
    KeptByCopies,
    /// Those of any width, and the ops that only change a sign.
    Kept,
}

/// How a contract settles a case that has no mathematical result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Settled {
    /// The call traps.
    Trap,
    /// The op gives its natural result.
    Natural,
    /// Any value is allowed.
    Open,
    /// So it is in all that is computed from it.
    Poison,
    /// The whole call may do anything, so it is never made. Under such a contract no trap is defined.
    Undefined,
}

/// What a shift by the type's width or more gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LongShift {
    /// The count is taken modulo the width.
    Wraps,
    /// All bits are shifted out.
    Empties,
    /// Any value is allowed.
    Open,
    /// So it is in all that is computed from it.
    Poison,
}

/// The error allowed to a library function: its result must be within `ulps` of the reference's result for some
/// operands within `operand_ulps` of those given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    /// Units in the last place of the result. It covers the reference's own error too.
    pub ulps: u32,
    /// Units in the last place of the operand, for functions that magnify its rounding, as `sin` does near its zeros.
    pub operand_ulps: u32,
}

impl Contract {
    /// This contract with these liberties, and no others.
    pub const fn granting(self, grants: &'static [Grant]) -> Contract {
        let mut liberties = Liberties::NONE;
        let mut rest = grants;
        while let [first, others @ ..] = rest {
            liberties = liberties.with(first.liberty);
            rest = others;
        }
        Contract { grants, base: None, liberties, ..self }
    }

    /// This contract with the liberties of `base`, and these in addition or on other grounds.
    pub const fn extending(self, base: &'static Contract, grants: &'static [Grant]) -> Contract {
        let own = self.granting(grants);
        Contract { base: Some(base), liberties: own.liberties.union(base.liberties), ..own }
    }

    /// Each of its liberties, with the ground that it has here.
    pub fn all_grants(&self) -> Vec<Grant> {
        let mut grants = self.base.map(Contract::all_grants).unwrap_or_default();
        grants.retain(|inherited| self.grants.iter().all(|own| own.liberty != inherited.liberty));
        [&grants, self.grants].concat()
    }

    /// Whether the compiler may take this liberty.
    #[inline]
    pub fn allows(&self, liberty: Liberty) -> bool {
        self.liberties.contains(liberty)
    }

    /// Whether a program can have undefined behaviour, and ops can be promised not to meet their hard cases.
    #[inline]
    pub fn has_undefined_behaviour(&self) -> bool {
        self.division_by_zero == Settled::Undefined
    }

    /// The error allowed to the op with this name.
    pub fn budget(&self, op: &str) -> Budget {
        self.budgets.iter().find(|(name, _)| *name == op).map_or(self.default_budget, |&(_, budget)| budget)
    }

    /// The error allowed to a quotient in this format. Narrower ones are divided in `f32`, and rounded once more.
    #[inline]
    pub fn quotient_ulps(&self, format: Float) -> u32 {
        match format.width() {
            ..32 => self.division_ulps.min(1),
            32 => self.division_ulps,
            _ => 0,
        }
    }

    /// This contract with some liberties taken away.
    pub fn without(&'static self, forbidden: Liberties) -> &'static Contract {
        if forbidden == Liberties::NONE {
            return self;
        }
        let mut strict = Contract { liberties: self.liberties.without(forbidden), ..*self };
        strict.narrows_to.take_if(|_| forbidden.contains(Liberty::Narrowing));
        if forbidden.contains(Liberty::Accuracy) {
            let default_budget = Budget { ulps: 0, operand_ulps: 0 };
            strict = Contract { default_budget, budgets: &[], estimate_ulps: 0, division_ulps: 0, ..strict };
            (strict.angle_ulps, strict.logistic_cutoff) = (0, 0.0);
        }
        Box::leak(Box::new(strict))
    }

    /// This contract with one more liberty.
    pub fn with(&self, liberty: Liberty) -> &'static Contract {
        Box::leak(Box::new(Contract { liberties: self.liberties.with(liberty), ..*self }))
    }

    /// The contract of a program's own dialect, for when no target names one.
    pub fn of_dialect(program: &Program) -> &'static Contract {
        if program.attributes.get(LLVM_SOURCE).is_some() {
            return &LLVM;
        }
        let dialects = [
            ("tfl.", &LITERT),
            ("tf.", &TENSORFLOW),
            ("stablehlo.", &STABLEHLO),
            ("mhlo.", &STABLEHLO),
            ("chlo.", &STABLEHLO),
        ];
        dialects
            .into_iter()
            .find(|(prefix, _)| program.ops().any(|op| op.name.starts_with(prefix)))
            .map_or(&MLIR, |(_, contract)| contract)
    }

    /// Whether subnormal numbers of this format may count as zero. Narrower formats are mostly computed in `f32`,
    /// where their subnormals are normal.
    #[inline]
    pub fn flushes(&self, format: Float) -> bool {
        self.allows(Liberty::Flushing)
            && (format.min_normal() <= Float::F32.min_normal() || self.computes_in_f16 && format == Float::F16)
    }

    /// Whether any zero that a tensor op computes may have either sign.
    pub fn frees_zero_sign(&self) -> bool {
        self.frees_every_zero && self.allows(Liberty::ZeroSign)
    }

    /// Whether a NaN of this format keeps its bits when it is copied or reinterpreted.
    #[inline]
    pub fn copies_keep_nan(&self, format: Float) -> bool {
        self.nan_bits == NanBits::Kept || self.nan_bits == NanBits::KeptByCopies && format.width() >= 32
    }

    /// The least precise format that a computation in this one may use.
    #[inline]
    pub fn least_precision(&self, format: Float) -> Float {
        self.narrows_to.filter(|_| format == Float::F32).unwrap_or(format)
    }
}
