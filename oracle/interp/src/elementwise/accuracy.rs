//! How the implementations of a library function go wrong. The contract's budget says how far they may.

use lockstep_ir::Attribute;

/// The form of a library function's error.
#[derive(Clone, Copy, Debug)]
pub struct Accuracy {
    /// What comes on top of an error relative to the result.
    pub extra: ExtraError,
    /// Whether the first operand is the order of a derivative, which stays whole where a budget moves the others.
    pub takes_order: bool,
    /// Whether its last step is a product, which an inlined implementation may fuse into a sum.
    pub ends_in_product: bool,
    /// The least error in its operands that any budget allows, in units in the last place. A function that is reflected
    /// by a sine or a tangent magnifies the rounding of that step near its poles.
    pub operand_ulps: u32,
}

impl Accuracy {
    /// An error that is only relative to the result.
    pub const RELATIVE: Accuracy =
        Accuracy { extra: ExtraError::None, takes_order: false, ends_in_product: false, operand_ulps: 0 };

    pub(super) const fn with(extra: ExtraError) -> Accuracy {
        Accuracy { extra, ..Accuracy::RELATIVE }
    }
}

/// An error that is not in proportion to the result.
#[derive(Clone, Copy, Debug)]
pub enum ExtraError {
    /// There is none.
    None,
    /// The operand is an angle, which is first reduced to a few radians.
    Angle {
        /// The most that the function's slope is where it has this result.
        slope: fn(f64) -> f64,
    },
    /// The function crosses zero as a difference of terms near 1, so its error there is absolute.
    Cancellation {
        /// Whether it does so for a first operand of this magnitude.
        applies: fn(f64) -> bool,
    },
    /// Where the result `y` is small, a kernel may give the function's asymptote, which is about `y * y` away.
    Asymptote,
    /// Libraries compose the complex function of others, and the outer one magnifies the error of the inner one.
    Magnified {
        /// How many more budgets that takes, given the larger part of each operand and of the result.
        budgets: fn(&[f64], f64) -> f64,
    },
}

/// The accuracy that an op asks for in its `result_accuracy`. A result must be within one of the two limits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    /// Units in the last place of the result.
    pub ulps: u32,
    /// The part of the other limit that is the same for every result.
    pub absolute: f64,
    /// The part of it that is in proportion to the result.
    pub relative: f64,
}

impl Tolerance {
    /// Reads `#stablehlo.result_accuracy<...>`. Its modes `DEFAULT` and `HIGHEST` name no limit.
    pub(crate) fn of(attribute: &Attribute) -> Option<Tolerance> {
        let fields =
            attribute.fields().filter(|it| it.get("mode").and_then(Attribute::keyword) == Some("TOLERANCE"))?;
        let real = |name| fields.literal(name).and_then(|it| Some(it.ty.element().float()?.decode(it.as_splat()?)));
        Some(Tolerance {
            ulps: u32::try_from(fields.int("ulps").unwrap_or(0)).ok()?,
            absolute: real("atol").unwrap_or(0.0),
            relative: real("rtol").unwrap_or(0.0),
        })
    }
}
