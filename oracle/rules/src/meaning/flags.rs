//! The flags of x86 and ARM, a bit each.
//!
//! `InvertFlags` stands for the comparison with its operands exchanged. The real flags do not determine that, so these
//! hold a little more: the signed order in place of overflow, the sign of the reverse difference, and their origin.

use super::{Kind, Register};
use crate::term::Term;

pub(super) const CARRY: u32 = 0;
pub(super) const ZERO: u32 = 1;
/// The sign flag differs from the overflow flag.
pub(super) const LESS: u32 = 2;
pub(super) const NEGATIVE: u32 = 3;
/// The sign flag of the comparison with its operands exchanged.
pub(super) const REVERSE_NEGATIVE: u32 = 4;
/// The flags come from a comparison of floats.
pub(super) const FLOAT: u32 = 5;
pub(super) const OVERFLOW: u32 = 6;
pub(super) const PARITY: u32 = 7;

/// These flags, with junk in the others.
pub(super) fn set(flags: &[(u32, Term)]) -> Register {
    let junk = Term::input(8, "");
    let flag = |index| flags.iter().find(|(at, _)| *at == index).map_or(junk.bit(index), |&(_, value)| value);
    let bits = (1..8).fold(flag(0), |low, index| flag(index).concat(low));
    // No instruction reads the reverse sign: it is there for `InvertFlags` to move.
    let mask = flags.iter().fold(0, |mask, (index, _)| mask | 1 << index) & !(1 << REVERSE_NEGATIVE);
    Register::with_junk(bits, Kind::Flags(mask))
}
