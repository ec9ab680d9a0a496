//! What each primitive does to numbers.

use super::Op;

/// A mask of `width` low bits.
pub(crate) fn ones(width: u32) -> u128 {
    u128::MAX >> (128 - width)
}

/// Reads `width` bits as two's complement.
pub(crate) fn signed(bits: u128, width: u32) -> i128 {
    ((bits << (128 - width)) as i128) >> (128 - width)
}

/// Applies `op`, whose first operand has `from` bits and whose result has `width`.
#[inline]
pub(super) fn apply(op: Op, width: u32, from: u32, [x, y, z]: [u128; 3]) -> u128 {
    let int = |bits| signed(bits, from);
    let result = match op {
        Op::Const(bits) => bits,
        Op::Input(_) => unreachable!("inputs are assigned, not computed"),
        Op::And => x & y,
        Op::Or => x | y,
        Op::Xor => x ^ y,
        Op::Add => x.wrapping_add(y),
        Op::Sub => x.wrapping_sub(y),
        Op::Mul => x.wrapping_mul(y),
        Op::UDiv => x.checked_div(y).unwrap_or(u128::MAX),
        Op::URem => x.checked_rem(y).unwrap_or(x),
        Op::SDiv if y == 0 && int(x) < 0 => 1,
        Op::SDiv if y == 0 => u128::MAX,
        Op::SDiv => int(x).wrapping_div(int(y)) as u128,
        Op::SRem if y == 0 => x,
        Op::SRem => int(x).wrapping_rem(int(y)) as u128,
        Op::Shl | Op::Shr if y >= 128 => 0,
        Op::Shl => x << y,
        Op::Shr => x >> y,
        Op::Sar => (int(x) >> y.min(127)) as u128,
        Op::Eq => (x == y).into(),
        Op::Ult => (x < y).into(),
        Op::Slt => (int(x) < int(y)).into(),
        Op::Select if x == 1 => y,
        Op::Select => z,
        Op::Extract { low } => x >> low,
        Op::Concat => x << (width - from) | y,
        Op::SignExtend => int(x) as u128,
        Op::Float(op) => op.apply(width, from, [x, y, z]),
    };
    result & ones(width)
}
