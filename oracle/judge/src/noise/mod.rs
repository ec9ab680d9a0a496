//! Disturbed runs: the program once more, with every rounding replaced by a random error of its kind.
//!
//! Worst cases multiply from op to op, and real errors only add up, so such runs show how far right results spread
//! where bounds have long said nothing (Parker, "Monte Carlo Arithmetic", 1997). Each error is about three times as large
//! as a real one. A tie that a compiler may break the other way is so broken in some runs too.
//!
//! Liberties that make a result jump, such as those about NaN and overflow, are not imitated. What they touch is marked
//! as lost, and the runs say nothing about it.

mod elementwise;
mod envelope;
mod jumps;
mod sums;

use crate::ranges::{Mark, Ranges, ranges_of, specialized};
pub use envelope::{Envelope, Spread};
use fastrand::Rng;
use lockstep_interp::domain::{Applied, Batch, Bounds, Domain, Groups, KernelCall, Products, Slack};
use lockstep_interp::elementwise::format;
use lockstep_interp::{Contract, Liberty};
use lockstep_ir::{Element, Float, MAX_ELEMENTS, Words};
use std::cell::{Cell, RefCell};

/// The greatest error that stands for one rounding, in unit roundoffs. That makes its deviation three times a real one's.
const ROUNDING: f64 = 2.5;

/// How much of a library function's budget its own error may reach, and as much again an error that all elements share.
const OF_BUDGET: f64 = 0.75;

/// How much of a stated limit a disturbance may reach. Real errors seldom come near such limits.
const OF_LIMIT: f64 = 1.5;

/// The runs that lean. Results that are plainly within the spread do not get to them.
const LEANING: std::ops::Range<usize> = 4..12;

/// Those of them that do nothing else, so that even the greatest of many equal results leans.
const ONLY_LEANING: std::ops::Range<usize> = 10..12;

/// The run that disturbs nothing. It marks what is lost on the reference's own course, which others may all miss.
const STILL: usize = 12;

struct NoiseDomain {
    contract: &'static Contract,
    run: usize,
    rng: RefCell<Rng>,
    /// 1 if every library function and quantized result of this run errs upwards in size by all its budget, -1 if
    /// downwards, and otherwise 0. Such errors add up faster than unrelated ones.
    lean: i8,
    /// Whether a zero has masked a factor that could overflow with the next one, were that to come first.
    has_masked: Cell<bool>,
}

/// Draws the errors of one op.
struct Disturber {
    rng: Rng,
    format: Float,
    /// The relative error of one rounding.
    unit: f64,
    /// The error of a result that underflows.
    underflow: f64,
    /// A result beyond this may overflow, in a narrower format if the contract has one.
    greatest: f64,
    /// A result below this may be flushed.
    least: f64,
    frees_zero_sign: bool,
    /// Whether all terms that cancel exactly are left so.
    keeps_zeros: bool,
    lean: f64,
    /// What a draw is multiplied by.
    amplitude: f64,
}

impl Disturber {
    /// A number between -1 and 1.
    #[inline]
    fn draw(&mut self) -> f64 {
        f64::from(self.rng.i32(..)) * self.amplitude
    }

    /// The error of a library function's result that does not average out, as a part of its limit. Unless the run
    /// leans, it is `shared`, which all elements of the op have.
    #[inline]
    fn bias(&mut self, result: f64, shared: f64) -> f64 {
        match self.lean {
            0.0 => shared,
            lean => lean * if result == 0.0 { self.draw() } else { result }.signum() / OF_BUDGET,
        }
    }

    /// The bits of a finite number that has been moved by up to `limit`.
    #[inline]
    fn moved(&mut self, value: f64, limit: f64) -> u128 {
        let moved = match limit {
            _ if value.abs() < self.least && value != 0.0 && self.rng.bool() => 0.0_f64.copysign(value),
            0.0 => value,
            _ => value + limit * self.draw(),
        };
        self.format.encode(match moved {
            0.0 if self.frees_zero_sign => 0.0 * self.draw(),
            _ if moved.abs() > self.greatest && self.rng.bool() => moved * f64::INFINITY,
            _ => moved,
        })
    }
}

impl NoiseDomain {
    /// The domain of the run with this number.
    fn new(contract: &'static Contract, run: usize) -> NoiseDomain {
        let lean = if LEANING.contains(&run) { [1, -1][run % 2] } else { 0 };
        let rng = Rng::with_seed(run as u64).fork().into();
        NoiseDomain { contract, rng, lean, run, has_masked: false.into() }
    }

    fn disturber(&self, format: Float) -> Disturber {
        let narrow = self.contract.least_precision(format);
        let unit = narrow.unit_roundoff();
        Disturber {
            rng: self.rng.borrow_mut().fork(),
            format,
            unit,
            underflow: narrow.min_normal() * if self.contract.flushes(narrow) { 2.0 } else { ROUNDING * unit },
            greatest: narrow.max_finite(),
            least: if self.contract.flushes(narrow) && self.run != STILL { narrow.min_normal() } else { 0.0 },
            frees_zero_sign: self.contract.allows(Liberty::ZeroSign),
            keeps_zeros: self.run % 3 == 2,
            lean: self.lean.into(),
            amplitude: if self.run == STILL || ONLY_LEANING.contains(&self.run) {
                0.0
            } else {
                1.0 / f64::from(i32::MAX)
            },
        }
    }

    /// Moves each real number of a value by up to what `limit` gives for it.
    fn disturb(&self, value: &Ranges, element: Element, limit: impl Fn(f64, &Disturber) -> f64) -> Ranges {
        let format = format(element);
        let mut disturber = self.disturber(format);
        let mut marks = value.marks.to_vec();
        let disturbed = value.low.iter().zip(&mut marks).map(|(bits, mark)| {
            let mut real = |bits| {
                let x = format.decode(bits);
                let limit = limit(x, &disturber);
                mark.raise(if limit > 0.0 { Mark::Rounded } else { Mark::Exact });
                if x.is_finite() { disturber.moved(x, limit) } else { bits }
            };
            if element.is_complex() { format.complex(format.parts(bits).map(real)) } else { real(bits) }
        });
        Ranges::points(Words::collect(element, disturbed), marks).with_cancelled(value.cancelled.clone())
    }
}

impl Domain for NoiseDomain {
    fn max_elements(&self) -> usize {
        MAX_ELEMENTS
    }

    fn constant(&self, element: Element, words: Words) -> Box<dyn Bounds> {
        let format = format(element);
        let jumps = |bits| {
            format.decode(bits).is_nan() || is_subnormal(format, format.decode(bits)) && self.contract.flushes(format)
        };
        let mark = |bits| match element {
            Element::Float(_) if jumps(bits) => Mark::Lost,
            Element::Complex(_) if format.parts(bits).into_iter().any(jumps) => Mark::Lost,
            _ => Mark::Exact,
        };
        let marks = words.iter().map(mark).collect();
        let exact = Ranges::points(words, marks);
        match element.float().map(|format| self.contract.least_precision(format)).filter(|&narrow| narrow != format) {
            Some(narrow) => Box::new(self.disturb(&exact, element, |x, it| {
                if narrow.round(x) == x { 0.0 } else { ROUNDING * it.unit * x.abs().max(narrow.min_normal()) }
            })),
            None => Box::new(exact),
        }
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
        let by_ulps =
            |ulps: u32| self.disturb(ranges, element, |x, it| OF_LIMIT * f64::from(2 * ulps) * it.unit * x.abs());
        Box::new(match slack {
            Slack::Anything(reason) => ranges.marked(Mark::of_anything(reason)),
            Slack::Finite if self.lean < 0 => {
                let format = format(element);
                let finite = |bits| match format.decode(bits) {
                    x if x.is_infinite() => format.encode(format.max_finite().copysign(x)),
                    _ => bits,
                };
                Ranges::points(Words::collect(element, ranges.low.iter().map(finite)), ranges.marks.to_vec())
            }
            Slack::Settled | Slack::Nan | Slack::Finite => ranges.clone(),
            Slack::Flushed if !has_subnormal(&ranges.low, element) => ranges.clone(),
            Slack::OrderedAsZero if has_subnormal(&ranges.low, element) => ranges.marked(Mark::Lost),
            Slack::Flushed | Slack::EitherZero | Slack::OrderedAsZero => by_ulps(0),
            Slack::Estimated { ulps } => by_ulps(if element.width() < 32 { ulps.min(1) } else { ulps }),
            Slack::Reordered => by_ulps(1),
            Slack::Error { limit, .. } => self.disturb(ranges, element, |_, _| OF_LIMIT * limit),
            Slack::Quantized { steps, .. } => {
                let own = value.ty.quantization().expect("only quantized values are off by steps");
                let rng = &mut *self.rng.borrow_mut();
                // A kernel may round all its results the same way.
                let lean = rng.i128(-steps..=steps);
                let is_shared = self.run > STILL && rng.bool();
                let step = |bits| {
                    let step = match self.lean {
                        _ if self.run == STILL => 0,
                        0 if is_shared || rng.bool() => lean,
                        0 => rng.i128(-steps..=steps),
                        side => i128::from(side) * steps,
                    };
                    (element.integer(bits) + step).clamp(own.min.into(), own.max.into()) as u128
                };
                Ranges::points(Words::collect(element, ranges.low.iter().map(step)), ranges.marks.to_vec())
                    .marked(Mark::Rounded)
            }
        })
    }

    fn give_up(&self, result: &mut Batch, _: usize, _: &[&Batch]) {
        *result.bounds_mut() = ranges_of(result).marked(Mark::Lost);
    }
}

fn has_subnormal(words: &Words, element: Element) -> bool {
    specialized(format(element), |format| {
        let is_tiny = |bits| is_subnormal(format, format.decode(bits));
        words
            .iter()
            .any(|bits| if element.is_complex() { format.parts(bits).into_iter().any(is_tiny) } else { is_tiny(bits) })
    })
}

#[inline]
fn is_subnormal(format: Float, value: f64) -> bool {
    value != 0.0 && value.abs() < format.min_normal()
}
