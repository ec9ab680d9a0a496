//! What it takes to run a program on bounds in place of bits.
//!
//! Every op is written once, in terms of a few primitives. A [`Domain`] says what those do to its own kind of
//! [`Bounds`], and so carries them through all ops without knowing any.

mod batch;
mod call;
mod sums;

use crate::{Liberty, Status};
pub(crate) use batch::Cells;
pub use batch::{Batch, Bounds};
pub use call::{Applied, KernelCall};
use lockstep_ir::{Element, Op, Words};
pub(crate) use sums::Rows;
pub use sums::{Factors, Groups, Products};

/// A way to bound what a contract allows. Every [`Batch`] that it is given holds its own bounds.
pub trait Domain {
    /// How many elements a tensor may have. A run that needs more is [undecided](Status::Undecided).
    fn max_elements(&self) -> usize;

    /// What values with these bits may be when they are next looked at.
    fn constant(&self, element: Element, words: Words) -> Box<dyn Bounds>;

    /// Applies a kernel to operands of one length.
    fn apply(&self, call: KernelCall, operands: &[&Batch]) -> Applied;

    /// `yes` where the condition holds, and `no` elsewhere. A scalar condition stands for each lane of its row.
    fn select(&self, condition: &Batch, yes: &Batch, no: &Batch) -> Box<dyn Bounds>;

    /// The real parts, 0, or the imaginary parts, 1, of complex numbers.
    fn part(&self, numbers: &Batch, which: usize) -> Box<dyn Bounds>;

    /// The complex numbers with these parts.
    fn complex(&self, real: &Batch, imaginary: &Batch) -> Box<dyn Bounds>;

    /// The sum of each group of floats, in any order.
    fn sum(&self, floats: &Batch, groups: &Groups) -> Box<dyn Bounds>;

    /// The product of each group of floats, in any order.
    fn product(&self, floats: &Batch, groups: &Groups) -> Box<dyn Bounds>;

    /// Sums of products of floats, in any order.
    fn sums_of_products(&self, floats: &Batch, weights: &Batch, products: &Products) -> Box<dyn Bounds>;

    /// Adds to every element what an op's definition says that kernels may also give.
    fn widen(&self, value: &Batch, slack: Slack) -> Box<dyn Bounds>;

    /// The `result` of a bitcast, with whatever must be remembered of its `source` in case the inverse follows.
    fn remember_source(&self, result: &Batch, _source: &Batch) -> Box<dyn Bounds> {
        self.widen(result, Slack::Settled)
    }

    /// Lets one row of `result` be anything, because its op needs single values and the `operands` are not.
    fn give_up(&self, result: &mut Batch, row: usize, operands: &[&Batch]);

    /// Is told what each op gave.
    fn observe(&self, _step: Step) {}

    /// Is told that the next so many rows of a run have ended. They were the rows of each [`Step`] since the last call,
    /// or else replicas, which share one.
    fn end_rows(&self, _count: usize) {}
}

/// An op that has just run on some rows.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    /// The op.
    pub op: &'a Op,
    /// Those of its results that are numbers.
    pub results: &'a [&'a Batch],
    /// How far each row has got.
    pub statuses: &'a [Status],
    /// Whether the op gave results on each row.
    pub live: &'a [bool],
}

/// A way in which kernels differ from the formula that defines an op.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Slack {
    /// The element may be anything, for this reason.
    Anything(Liberty),
    /// In none: the element is as it was computed, and no later op is rewritten together with those before.
    Settled,
    /// A float may be NaN instead, because a minimum or a maximum has not passed over one.
    Nan,
    /// A subnormal number may be the zero of its sign.
    Flushed,
    /// A zero may have either sign.
    EitherZero,
    /// An infinity may be the last finite number of its sign.
    Finite,
    /// A subnormal number, and -0, may be ordered as 0.
    OrderedAsZero,
    /// A number that is finite and not zero may be a processor's estimate.
    Estimated {
        /// Its error, in units in the last place.
        ulps: u32,
    },
    /// A term of a sum may be a neighbouring float, because the steps around it come in another order.
    Reordered,
    /// A zero stands for an error of either sign.
    Error {
        /// Its greatest magnitude.
        limit: f64,
        /// The liberty that allows it.
        liberty: Liberty,
    },
    /// A stored integer of a quantized type may be off.
    Quantized {
        /// By how much.
        steps: i128,
        /// Whether that is the error of a table, and so counts as a library function's.
        is_tabulated: bool,
    },
}
