//! The last tier: holds the elements that bounds cannot settle to the spread of disturbed runs.
//!
//! The limits are our policy, in radii of the [`Envelope`]. The soundness benchmark tests them.

use super::Trial;
use super::grade::{Grade, Graded, Pair};
use crate::noise::{Envelope, Spread};
use crate::numbers::{Elements, distance, numbers, size};
use crate::ranges::{Mark, Ranges};
use crate::sets::Extent;
use crate::tightness::LEAST_SCALE;
use crate::verdict::{Sharpness, Tier};
use itertools::Itertools;
use lockstep_interp::{Liberty, facts, has_tensors};
use lockstep_ir::{Column, Element, Float, Type};

/// One element is wrong this far out.
const ALONE: f64 = 4.0;

/// Many together are wrong this far out.
const TOGETHER: f64 = 1.25;

/// That many are a quarter of those that spread, and at least this number.
const MANY: usize = 4;

/// Fewer runs convict only a result with at least this many elements far out.
const GROSSLY_MANY: usize = 256;

/// While there are few runs, some radii are small by chance. An element may then take the usual one, up to this many
/// times its own, or what is usual for its size.
const POOLED: f64 = 64.0;

/// A radius of this many times an element's size, and the usual one, says nothing.
const WILD: f64 = 16.0;

/// An input within this factor of the least normal number is easily flushed.
const NEAR_FLUSHING: f64 = 256.0;

/// However wide the noise, a number passes by it only if half its digits are right, or if it is this many roundings off.
const FEW_ROUNDINGS: f64 = 128.0;

/// How one result lies in an envelope.
struct Fit {
    /// How many radii out each element is, if it is in question and the runs say anything of it.
    radii: Vec<Option<f32>>,
    /// How many are in question.
    questioned: usize,
    /// How far out an element is wrong.
    limit: f64,
    /// How far out elements would have been, had many gone wrong.
    sharpest: f64,
    /// Whether a rare event could explain those that are outside, since they are few, near, or moved in steps.
    may_be_rare: bool,
}

/// What the runs so far can vouch for.
struct Trust {
    /// Whether there have been enough to convict.
    is_settled: bool,
    /// The greatest relative error of a number that passes.
    greatest_error: f64,
}

impl Fit {
    fn new(pair: &Pair, grades: &[Grade], ranges: &Ranges, is_complete: bool) -> Fit {
        let ty = pair.expected.ty;
        let ours = pair.expected.getter();
        let theirs = pair.actual.getter();
        let radius = |at: usize| Spread::of(ranges, at, ty).map_or(0.0, |[re, im]| re.radius.max(im.radius));
        let sample = (0..grades.len()).step_by(grades.len().div_ceil(256).max(1)).map(radius);
        let sample = sample.filter(|&radius| radius > 0.0).sorted_by(f64::total_cmp).collect_vec();
        let usual = if is_complete { 0.0 } else { sample.get(sample.len() / 4).copied().unwrap_or(0.0) };
        let rounding = ty.element().float().filter(|_| usual > 0.0).map_or(0.0, Float::unit_roundoff);
        let huge = ty.element().float().map_or(f64::INFINITY, |format| format.max_finite() / 2.0);
        let radii = |at: usize| match Spread::of(ranges, at, ty) {
            // Another order may overflow, which the runs do not imitate.
            Some(_) if size(numbers(ty, ours(at))) > huge && size(numbers(ty, theirs(at))).is_infinite() => None,
            // Nor do they imitate an underflow on the way, for which the contract may have left the element open.
            Some(_) if grades[at] == Grade::SeemsOpen && !size(numbers(ty, theirs(at))).is_normal() => None,
            // Such a spread comes of a pole, and the next run may be any distance further out.
            Some(_) if radius(at) > WILD * size(numbers(ty, ours(at))).max(pair.scale).max(1.0) => None,
            // A divisor that is mostly error may also be exactly zero.
            Some(_)
                if size(numbers(ty, theirs(at))).is_infinite()
                    && radius(at) > size(numbers(ty, ours(at))).max(1.0) / 4.0 =>
            {
                None
            }
            Some(spreads) => {
                let least = usual * (POOLED * size(numbers(ty, ours(at))) / pair.scale).min(1.0);
                // The error of a complex number may point any way.
                let own = spreads[0].radius.max(spreads[1].radius);
                let parts = spreads.into_iter().zip(numbers(ty, theirs(at)));
                // Among millions of elements, a few runs leave some as they were.
                let by_chance =
                    if ranges.marks[at] == Mark::Rounded { rounding * size(numbers(ty, ours(at))) } else { 0.0 };
                let radius = own.max(least.min(POOLED * own)).max(by_chance);
                let radii = parts.map(|(it, part)| Spread { radius, ..it }.distance(part));
                Some(radii.fold(0.0, f64::max) as f32)
            }
            // Integers have no distance. Where runs differ there is a tie, which may break in yet another way.
            None if ty.element().is_float() || ty.element().is_complex() || ranges.marks[at] >= Mark::Lost => None,
            None => match ranges.bits(at) {
                [low, high] if low == high => Some(if low == theirs(at) { 0.0 } else { f32::INFINITY }),
                ends => (ends.contains(&theirs(at)) && ty.element() != Element::BOOL).then_some(0.0),
            },
        };
        let mut radii = (0..grades.len()).map(|at| is_in_question(grades[at]).then(|| radii(at))?).collect_vec();
        let spreading = (0..grades.len()).filter(|&at| radius(at) > 0.0).count();
        let outside = beyond(&radii, TOGETHER);
        // Where the runs have broken ties, they have missed a few more.
        let is_tie = |&at: &usize| Spread::of(ranges, at, ty).is_none() && !ranges.bits(at).iter().all_equal();
        let is_whole = !(ty.element().is_float() || ty.element().is_complex() || ty.quantization().is_some());
        if is_whole && (1..=(0..grades.len()).filter(is_tie).count()).contains(&outside) {
            radii.iter_mut().for_each(|radii| *radii = radii.filter(|&radii| radii == 0.0));
        }
        Fit {
            limit: if outside >= MANY.max(spreading / 4) { TOGETHER } else { ALONE },
            sharpest: if spreading >= MANY { TOGETHER } else { ALONE },
            may_be_rare: outside < MANY.max(grades.len() / 4)
                || ty.quantization().is_some()
                || beyond(&radii, ALONE) == 0,
            questioned: grades.iter().filter(|&&grade| is_in_question(grade)).count(),
            radii,
        }
    }

    /// Whether most of many elements would each be wrong alone.
    fn is_gross(&self) -> bool {
        beyond(&self.radii, ALONE) >= GROSSLY_MANY.max(self.questioned / 2)
    }

    fn has_outside(&self) -> bool {
        beyond(&self.radii, self.limit) > 0
    }

    fn grade(&self, pair: &Pair, ranges: &Ranges, envelope: &Envelope, trust: Trust, graded: &mut Graded) {
        let ty = pair.expected.ty;
        let ours = pair.expected.getter();
        let theirs = pair.actual.getter();
        let mut tolerance = None::<f64>;
        let mut wrong = Errors::default();
        let mut right = Errors::default();
        let is_unsettled = !trust.is_settled && self.has_outside();
        for (at, own) in self.radii.iter().enumerate().filter_map(|(at, radii)| Some((at, (*radii)?))) {
            let grade = &mut graded.results[pair.position][at];
            if is_unsettled || *grade == Grade::SeemsOpen {
                *grade = Grade::Unbounded;
            }
            if is_unsettled {
                continue;
            }
            let radius = Spread::of(ranges, at, ty).map_or(0.0, |[re, im]| re.radius.max(im.radius));
            let expected = numbers(ty, ours(at));
            let error = distance(expected, numbers(ty, theirs(at)));
            let allowed = radius * envelope.growth() * self.sharpest;
            let usual = size(expected).max(pair.scale).max(LEAST_SCALE);
            if f64::from(own) > self.limit {
                *grade = Grade::Inaccurate;
                wrong.add(error, radius);
            } else if allowed <= 0.5 * usual && error <= trust.greatest_error * usual {
                // A result that had been halved would have been caught, and this one is not far off.
                *grade = if ours(at) == theirs(at) { Grade::Agree } else { Grade::Legal };
                right.add(error, radius * envelope.growth());
                let held_to = allowed.min(trust.greatest_error * usual);
                tolerance = Some(pair.relative(held_to, expected).max(tolerance.unwrap_or(0.0)));
            }
        }
        tolerance.inspect(|&tolerance| graded.sharpness.add(Tier::Noise, tolerance));
        let noise_ratio = wrong.over_noise().map(|ratio| ratio as u32);
        let tenths_of_noise = right.over_noise().map(|ratio| (10.0 * ratio).ceil() as u32);
        if noise_ratio.or(tenths_of_noise).is_some() {
            graded.sharpness += Sharpness { tier: Tier::Noise, tolerance: None, noise_ratio, tenths_of_noise };
        }
    }
}

/// How many elements are further out than this.
fn beyond(radii: &[Option<f32>], limit: f64) -> usize {
    radii.iter().flatten().filter(|&&radii| f64::from(radii) > limit).count()
}

/// The sums of some elements' errors and radii.
#[derive(Default)]
struct Errors {
    errors: f64,
    radii: f64,
}

impl Errors {
    fn add(&mut self, error: f64, radius: f64) {
        self.errors += error;
        self.radii += radius;
    }

    /// How many times a right compiler's error theirs is, if they have any.
    fn over_noise(&self) -> Option<f64> {
        (self.errors > 0.0).then(|| self.errors / self.radii * Envelope::DEVIATIONS)
    }
}

fn is_in_question(grade: Grade) -> bool {
    matches!(grade, Grade::Loose | Grade::Doubtful | Grade::Unbounded | Grade::SeemsOpen)
}

impl Trial {
    /// Lends a row's envelope, with a way to add runs to it.
    fn with_envelope<T>(&self, row: usize, action: impl FnOnce(&mut Envelope, &dyn Fn(&mut Envelope)) -> T) -> T {
        let envelope = self.known.borrow_mut().envelopes.remove(&row);
        let mut envelope = envelope.unwrap_or_else(|| Envelope::new(&self.expected.values.columns, row));
        let grow = |envelope: &mut Envelope| envelope.grow(&self.program, &self.inputs, row, self.contract, self.steps);
        if envelope.is_empty() {
            grow(&mut envelope);
        }
        let result = action(&mut envelope, &grow);
        self.known.borrow_mut().envelopes.insert(row, envelope);
        result
    }

    /// The root mean square of the error that a right compiler makes in each result of a row, as far as disturbed runs tell.
    pub fn noise(&self, row: usize) -> Vec<Option<f64>> {
        self.with_envelope(row, |envelope, _| {
            let of_result = |(position, column): (usize, &Column)| {
                let ranges = envelope.result(position)?;
                let spreads = (0..column.ty.count()).filter_map(|at| Spread::of(ranges, at, &column.ty));
                let (count, squares) =
                    spreads.fold((0.0, 0.0), |(count, sum), [re, _]| (count + 1.0, sum + re.radius.powi(2)));
                (count > 0.0).then(|| f64::sqrt(squares / count) * envelope.growth() / Envelope::DEVIATIONS)
            };
            self.expected.values.columns.iter().enumerate().map(of_result).collect()
        })
    }

    /// Whether one product could take an input out of range. Another formula may then overflow or flush where the reference
    /// does not, which no run imitates. So a NaN, or a change in what no run changes, shows nothing.
    fn has_extreme_input(&self, row: usize) -> bool {
        self.inputs.columns.iter().any(|column| {
            let (Element::Float(format) | Element::Complex(format)) = column.ty.element() else { return false };
            let least = if self.contract.flushes(format) { NEAR_FLUSHING * format.min_normal() } else { 0.0 };
            let is_extreme = |size: f64| size > format.max_finite().sqrt() / 2.0 || size > 0.0 && size < least;
            column.elements(row).any(|bits| is_extreme(size(numbers(&column.ty, bits))))
        })
    }

    /// The greatest relative error that rounding is a likely cause of, in the narrowest format of the program. Runs that
    /// spread further than that have met a cancellation or a tie, behind which a fault could hide as well.
    fn greatest_error(&self) -> f64 {
        let types = || self.program.functions.iter().flat_map(|function| &function.types);
        if types().any(|ty| ty.quantization().is_some()) || self.program.ops().any(|op| facts(op).coarsens) {
            return f64::INFINITY;
        }
        let format = |ty: &Type| match ty.element() {
            Element::Float(Float::F32) | Element::Complex(Float::F32) if self.contract.allows(Liberty::TensorFloat) => {
                Some(Float::F16)
            }
            Element::Float(format) | Element::Complex(format) => Some(self.contract.least_precision(format)),
            _ => None,
        };
        let unit = types().filter_map(format).map(Float::unit_roundoff).fold(0.0, f64::max);
        unit.sqrt().max(FEW_ROUNDINGS * unit)
    }

    pub(super) fn by_noise(&self, row: usize, pairs: &[Pair], graded: &mut Graded, is_thorough: bool) {
        let differs = |pair: &&Pair| {
            let elements = pair.expected.iter().zip(pair.actual.iter()).zip(&graded.results[pair.position]);
            elements.into_iter().any(|((ours, theirs), &grade)| is_in_question(grade) && ours != theirs)
        };
        let pairs = pairs.iter().filter(differs).collect_vec();
        if pairs.is_empty() {
            return;
        }
        let greatest_error = self.greatest_error();
        self.with_envelope(row, |envelope, grow| {
            for pair in pairs {
                while let Some(ranges) = envelope.result(pair.position) {
                    let mut fit = Fit::new(pair, &graded.results[pair.position], ranges, envelope.is_complete());
                    const JUMP: Option<f32> = Some(f32::INFINITY);
                    if fit.radii.contains(&JUMP) && self.has_extreme_input(row) {
                        fit.radii.iter_mut().filter(|radii| **radii == JUMP).for_each(|radii| *radii = None);
                    }
                    let may_be_rare = || fit.may_be_rare && envelope.may_meet_rare_events(&self.program);
                    let is_settled =
                        envelope.is_complete() || envelope.shows_gross_errors(&self.program) && fit.is_gross();
                    if !is_thorough || !fit.has_outside() || is_settled && !may_be_rare() {
                        fit.grade(pair, ranges, envelope, Trust { is_settled, greatest_error }, graded);
                        break;
                    }
                    drop(fit);
                    grow(envelope);
                }
            }
        });
    }

    /// Cuts each wide extent of floats down to what noise would not convict, so that a reproducer fails as the trial does.
    pub(super) fn narrow_to_noise(&self, row: usize, extents: &mut [Vec<Extent>]) {
        for (position, (column, extents)) in self.expected.values.columns.iter().zip(extents).enumerate() {
            let (Element::Float(format) | Element::Complex(format)) = column.ty.element() else { continue };
            let expected = Elements { ty: &column.ty, words: &column.words, row };
            let pair = Pair { position, expected, actual: expected, scale: expected.scale() };
            let is_wide = |ends: &[u128; 2]| {
                !pair.is_close([format.decode(ends[0]), 0.0], [format.decode(ends[1]), 0.0])
                    || format.decode(ends[1]) - format.decode(ends[0]) == f64::INFINITY
            };
            if !has_tensors(&self.program) || !extents.iter().flat_map(|extent| &extent.ranges).any(is_wide) {
                continue;
            }
            self.with_envelope(row, |envelope, grow| {
                while !envelope.is_complete() {
                    grow(envelope);
                }
                let Some(ranges) = envelope.result(position) else { return };
                let parts = extents.len() / column.ty.count();
                let limit = if column.ty.count() >= MANY { TOGETHER } else { ALONE };
                for (at, extent) in extents.iter_mut().enumerate().filter(|(_, it)| it.ranges.iter().any(is_wide)) {
                    let Some(Spread { middle, radius }) =
                        Spread::of(ranges, at / parts, &column.ty).map(|it| it[at % parts])
                    else {
                        continue;
                    };
                    let [least, most] = [-limit, limit].map(|side| format.encode(middle + side * radius));
                    let rank = |bits: &u128| format.rank(*bits);
                    let cut = |&[low, high]: &[u128; 2]| {
                        [std::cmp::max_by_key(low, least, rank), std::cmp::min_by_key(high, most, rank)]
                    };
                    *extent = Extent {
                        ranges: extent.ranges.iter().map(cut).filter(|[low, high]| rank(low) <= rank(high)).collect(),
                        nan: false,
                    };
                }
            });
        }
    }
}
