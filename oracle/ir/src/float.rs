//! Floating-point formats. Every one fits in an `f64`, which serves as the common currency.

use serde::{Deserialize, Serialize};

/// A floating-point format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Float {
    /// IEEE 754 binary32.
    F32,
    /// IEEE 754 binary64.
    F64,
}

impl Float {
    /// Every format.
    pub const ALL: [Float; 2] = [Float::F32, Float::F64];

    /// The format's name in MLIR.
    pub fn name(self) -> &'static str {
        match self {
            Float::F32 => "f32",
            Float::F64 => "f64",
        }
    }

    /// Bits in a value.
    #[inline]
    pub fn width(self) -> u32 {
        match self {
            Float::F32 => 32,
            Float::F64 => 64,
        }
    }

    /// Stored bits of the significand.
    pub fn fraction_bits(self) -> u32 {
        match self {
            Float::F32 => 23,
            Float::F64 => 52,
        }
    }

    /// The sign bit.
    #[inline]
    pub fn sign(self) -> u128 {
        1 << (self.width() - 1)
    }

    /// The value of `bits`, exactly.
    #[inline]
    pub fn decode(self, bits: u128) -> f64 {
        match self {
            Float::F32 => f32::from_bits(bits as u32).into(),
            Float::F64 => f64::from_bits(bits as u64),
        }
    }

    /// Rounds to nearest, ties to even. Every NaN becomes the same one, so that results do not depend on the host.
    #[inline]
    pub fn encode(self, value: f64) -> u128 {
        match self {
            Float::F32 if value.is_nan() => 0x7fc0_0000,
            Float::F64 if value.is_nan() => 0x7ff8 << 48,
            Float::F32 => (value as f32).to_bits().into(),
            Float::F64 => value.to_bits().into(),
        }
    }

    /// The position of a number among all numbers of the format: neighbours differ by one, and -0 is just below +0.
    pub fn rank(self, bits: u128) -> i128 {
        if bits & self.sign() == 0 { bits as i128 } else { !((bits ^ self.sign()) as i128) }
    }

    /// The number at a [rank](Self::rank), stopping at the infinities.
    pub fn at_rank(self, rank: i128) -> u128 {
        let infinity = self.encode(f64::INFINITY);
        if rank >= 0 { infinity.min(rank as u128) } else { infinity.min(!rank as u128) | self.sign() }
    }
}
