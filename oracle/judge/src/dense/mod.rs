//! Dense bounds: a low and a high end for each element, at a few times the cost of the bits.
//!
//! They hold what compilers usually give, and no more than the contract allows but for one rounding of an operand. They
//! leave out its rarer liberties, such as flushing. So they only acquit, and allowed sets decide what lies outside them.

mod elementwise;
mod sums;

use crate::ranges::{Mark, Ranges, ranges_of};
use crate::tightness::{Losses, Tightness};
use lockstep_interp::domain::{Applied, Batch, Bounds, Domain, Groups, KernelCall, Products, Slack, Step};
use lockstep_interp::elementwise::format;
use lockstep_interp::{Liberties, Liberty};
use lockstep_ir::{Element, Float, MAX_ELEMENTS, Words};
use std::cell::{Cell, RefCell};

/// How many elements tell whether the ranges of a value have grown useless.
const SAMPLE: usize = 64;

#[derive(Default)]
pub struct DenseDomain {
    liberties: Cell<Liberties>,
    losses: RefCell<Losses>,
}

impl DenseDomain {
    /// Those that the ops of a run had.
    pub fn liberties(&self) -> Liberties {
        self.liberties.get()
    }

    /// Where the bounds of a run were lost.
    pub fn losses(&self) -> Losses {
        self.losses.borrow().clone()
    }

    fn take(&self, liberty: Liberty) {
        self.liberties.set(self.liberties.get() | liberty);
    }
}

impl Domain for DenseDomain {
    fn max_elements(&self) -> usize {
        MAX_ELEMENTS
    }

    fn constant(&self, _: Element, words: Words) -> Box<dyn Bounds> {
        let marks = vec![Mark::Exact; words.len()];
        Box::new(Ranges::points(words, marks))
    }

    fn apply(&self, call: KernelCall, operands: &[&Batch]) -> Applied {
        Applied { bounds: Box::new(self.elementwise(call, operands)), ends: Vec::new() }
    }

    fn select(&self, condition: &Batch, yes: &Batch, no: &Batch) -> Box<dyn Bounds> {
        Box::new(Ranges::select(condition, yes, no))
    }

    fn part(&self, numbers: &Batch, which: usize) -> Box<dyn Bounds> {
        Box::new(Ranges::part(numbers, which))
    }

    fn complex(&self, real: &Batch, imaginary: &Batch) -> Box<dyn Bounds> {
        Box::new(Ranges::complex(real, imaginary))
    }

    fn sum(&self, floats: &Batch, groups: &Groups) -> Box<dyn Bounds> {
        Box::new(self.sums(ranges_of(floats), format(floats.ty.element()), groups))
    }

    fn product(&self, floats: &Batch, groups: &Groups) -> Box<dyn Bounds> {
        Box::new(self.products(ranges_of(floats), format(floats.ty.element()), groups))
    }

    fn sums_of_products(&self, floats: &Batch, weights: &Batch, products: &Products) -> Box<dyn Bounds> {
        Box::new(self.contraction([floats, weights].map(ranges_of), format(floats.ty.element()), products))
    }

    fn widen(&self, value: &Batch, slack: Slack) -> Box<dyn Bounds> {
        let ranges = ranges_of(value);
        let element = value.ty.element();
        let format = format(element);
        let moved = |step: &dyn Fn(u128, i128) -> u128| {
            let [low, high] = [(&ranges.low, -1), (&ranges.high, 1)]
                .map(|(ends, side)| Words::collect(element, ends.iter().map(|bits| step(bits, side))));
            Ranges::new(low, high, ranges.marked(Mark::Rounded).marks.to_vec())
        };
        Box::new(match slack {
            Slack::Anything(reason) => ranges.marked(Mark::of_anything(reason)),
            Slack::Estimated { ulps: ulps @ 1.. } if format.width() >= 32 => {
                moved(&|bits, side| elementwise::step(format, bits, side * i128::from(ulps)))
            }
            Slack::Error { limit, liberty } => {
                self.take(liberty);
                moved(&|_, side| format.encode(side as f64 * limit))
            }
            Slack::Quantized { steps, .. } => {
                self.take(Liberty::QuantizedRounding);
                let own = value.ty.quantization().expect("only quantized values are off by steps");
                moved(&|bits, side| {
                    (element.integer(bits) + side * steps).clamp(own.min.into(), own.max.into()) as u128
                })
            }
            _ => ranges.clone(),
        })
    }

    fn give_up(&self, result: &mut Batch, _: usize, _: &[&Batch]) {
        *result.bounds_mut() = ranges_of(result).marked(Mark::Lost);
    }

    fn observe(&self, step: Step) {
        let worst = step.results.iter().filter_map(|batch| ranges_of(batch).marks.iter().copied().max());
        let tightness = |mark| match mark {
            Mark::Exact | Mark::Rounded => Tightness::Tight,
            Mark::Lost => Tightness::Unbounded,
            Mark::Open => Tightness::Open,
        };
        self.losses.borrow_mut().note(step, 0, worst.map(tightness));
    }
}

/// Gives up on a value whose ranges are as wide as its numbers are large. That spares later ops their work.
fn unless_useless(ranges: Ranges, format: Float) -> Ranges {
    let count = ranges.marks.len();
    let sample = (0..count).step_by(count.div_ceil(SAMPLE).max(1)).filter(|&at| ranges.marks[at] < Mark::Lost);
    let sample = sample.map(|at| ranges.ends(at, format)).filter(|[low, high]| (high - low).is_finite());
    let excess: f64 = sample.map(|[low, high]| (high - low) - low.abs().max(high.abs())).sum();
    if count >= SAMPLE && excess > 0.0 { ranges.marked(Mark::Lost) } else { ranges }
}
