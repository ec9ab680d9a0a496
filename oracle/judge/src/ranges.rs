//! Arrays of low ends, high ends and marks: how dense bounds and disturbed runs hold a value.

use crate::cancelled::Cancelled;
use itertools::izip;
use lockstep_interp::Liberty;
use lockstep_interp::domain::{Batch, Bounds};
use lockstep_interp::elementwise::format;
use lockstep_ir::{Element, Float, Words};
use std::cmp::{max_by_key, min_by_key};
use std::sync::Arc;

/// What has happened to an element on its way. An op's result has at least the mark of each operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    /// Nothing has rounded.
    Exact,
    Rounded,
    /// Its ends mean nothing.
    Lost,
    /// Nor do they, because the contract allows anything.
    Open,
}

impl Mark {
    /// That of an element which may be anything, for this reason.
    pub fn of_anything(reason: Liberty) -> Mark {
        if reason == Liberty::Open { Mark::Open } else { Mark::Lost }
    }

    #[inline]
    pub fn raise(&mut self, least: Mark) {
        *self = least.max(*self);
    }
}

/// The ends are bits of the value's own type, so kernels run on them as they are. Those of a complex number are the ends
/// of both parts. While every element is one number, both arrays are the same.
#[derive(Clone, Debug)]
pub struct Ranges {
    pub low: Arc<Words>,
    pub high: Arc<Words>,
    pub marks: Arc<Vec<Mark>>,
    /// Only disturbed runs fill this.
    pub cancelled: Arc<Cancelled>,
}

/// The ranges of a value, in a run that has them.
pub fn ranges_of(batch: &Batch) -> &Ranges {
    batch.bounds()
}

/// Calls a function with a format, in a way that gives `f32` code of its own.
#[inline(always)]
pub fn specialized<T>(format: Float, mut function: impl FnMut(Float) -> T) -> T {
    if format == Float::F32 { function(Float::F32) } else { function(format) }
}

impl Ranges {
    pub fn points(words: Words, marks: Vec<Mark>) -> Ranges {
        let words = Arc::new(words);
        Ranges { low: words.clone(), high: words, marks: marks.into(), cancelled: Arc::default() }
    }

    pub fn new(low: Words, high: Words, marks: Vec<Mark>) -> Ranges {
        if low == high {
            Ranges::points(low, marks)
        } else {
            Ranges { low: low.into(), high: high.into(), marks: marks.into(), cancelled: Arc::default() }
        }
    }

    /// Elements of which nothing is known but their marks.
    pub fn unknown(element: Element, marks: Vec<Mark>) -> Ranges {
        Ranges::points(Words::collect(element, std::iter::repeat_n(0, marks.len())), marks)
    }

    pub fn are_points(&self) -> bool {
        Arc::ptr_eq(&self.low, &self.high)
    }

    /// The bits of both ends of an element.
    #[inline]
    pub fn bits(&self, index: usize) -> [u128; 2] {
        [self.low.get(index), self.high.get(index)]
    }

    /// The ends of a float.
    #[inline]
    pub fn ends(&self, index: usize, format: Float) -> [f64; 2] {
        self.bits(index).map(|bits| format.decode(bits))
    }

    /// The highest mark of each element among some values of one length.
    pub fn marks_of(values: &[&Batch]) -> Vec<Mark> {
        let mut marks = ranges_of(values[0]).marks.to_vec();
        for value in &values[1..] {
            marks.iter_mut().zip(&*ranges_of(value).marks).for_each(|(mark, &other)| mark.raise(other));
        }
        marks
    }

    pub fn marked(&self, least: Mark) -> Ranges {
        Ranges { marks: Arc::new(self.marks.iter().map(|&mark| mark.max(least)).collect()), ..self.clone() }
    }

    pub fn with_cancelled(self, cancelled: impl Into<Arc<Cancelled>>) -> Ranges {
        Ranges { cancelled: cancelled.into(), ..self }
    }

    /// Makes each end from the same end of other values.
    fn combined(values: &[&Ranges], marks: Vec<Mark>, combine: impl Fn(&[&Words]) -> Words) -> Ranges {
        let low = combine(&Vec::from_iter(values.iter().map(|value| &*value.low)));
        if values.iter().all(|value| value.are_points()) {
            return Ranges::points(low, marks);
        }
        Ranges::new(low, combine(&Vec::from_iter(values.iter().map(|value| &*value.high))), marks)
    }

    /// A condition that may be either gives nothing known, since the numbers between its two choices are not allowed.
    pub fn select(condition: &Batch, yes: &Batch, no: &Batch) -> Ranges {
        let element = yes.ty.element();
        let lanes = yes.count() / condition.count().max(1);
        let [condition, yes, no] = [condition, yes, no].map(ranges_of);
        let test = |at: usize| if lanes == 1 { at } else { at / lanes };
        let choice = |at: usize| usize::from(condition.low.get(test(at)) == 0);
        let mark = |at: usize| match condition.marks[test(at)] {
            unknown @ (Mark::Lost | Mark::Open) => unknown,
            _ => [yes, no][choice(at)].marks[at],
        };
        let all = 0..yes.marks.len();
        let marks = all.clone().map(mark).collect();
        Ranges::combined(&[yes, no], marks, |both| {
            Words::collect(element, all.clone().map(|at| both[choice(at)].get(at)))
        })
        .with_cancelled(Cancelled::gather(&[&yes.cancelled, &no.cancelled], all.map(|at| (choice(at), at))))
    }

    pub fn part(numbers: &Batch, which: usize) -> Ranges {
        let format = format(numbers.ty.element());
        let part =
            |words: &[&Words]| Words::collect(Element::Float(format), words[0].iter().map(|z| format.parts(z)[which]));
        Ranges::combined(&[ranges_of(numbers)], Ranges::marks_of(&[numbers]), part)
    }

    pub fn complex(real: &Batch, imaginary: &Batch) -> Ranges {
        let format = format(real.ty.element());
        let join = |parts: &[&Words]| {
            Words::collect(
                Element::Complex(format),
                izip!(parts[0].iter(), parts[1].iter()).map(|(re, im)| format.complex([re, im])),
            )
        };
        Ranges::combined(&[ranges_of(real), ranges_of(imaginary)], Ranges::marks_of(&[real, imaginary]), join)
    }

    /// Widens each range to hold one more number.
    pub fn include(&mut self, element: Element, words: Arc<Words>) {
        if self.are_points() && self.low == words {
            return;
        }
        let more = (!self.are_points()).then(|| words.clone());
        if more.is_none() {
            // Points take the new array for their high ends, which saves one.
            self.high = words;
        }
        let low = Arc::make_mut(&mut self.low);
        let high = Arc::make_mut(&mut self.high);
        let more = more.as_deref();
        match element {
            Element::Float(format) => {
                specialized(format, |format| extend(low, high, more, |all| ends(all, |bits| format.rank(bits))))
            }
            Element::Complex(format) => extend(low, high, more, |all| {
                let [re, im] = [0, 1].map(|part| ends(all.map(|z| format.parts(z)[part]), |bits| format.rank(bits)));
                [0, 1].map(|end| format.complex([re[end], im[end]]))
            }),
            _ => extend(low, high, more, |all| ends(all, |bits| element.integer(bits))),
        }
    }

    /// Whether some bits lie between the ends of an element, whatever its mark.
    #[inline]
    pub fn spans(&self, index: usize, element: Element, bits: u128) -> bool {
        let [low, high] = self.bits(index);
        let spans = |format: Float, [low, high, bits]: [u128; 3]| {
            (format.rank(low)..=format.rank(high)).contains(&format.rank(bits))
        };
        match element {
            Element::Float(format) => spans(format, [low, high, bits]),
            Element::Complex(format) => {
                (0..2).all(|part| spans(format, [low, high, bits].map(|z| format.parts(z)[part])))
            }
            _ => (element.integer(low)..=element.integer(high)).contains(&element.integer(bits)),
        }
    }

    /// Changes both ends in the same way, which takes each from the same end of `other`.
    fn change(&mut self, other: &Ranges, change: impl Fn(&mut Words, &Words)) {
        if self.are_points() && other.are_points() {
            // Without this, the ends would count as shared, and be copied for each change.
            self.high = other.high.clone();
            change(Arc::make_mut(&mut self.low), &other.low);
            self.high = self.low.clone();
        } else {
            change(Arc::make_mut(&mut self.low), &other.low);
            change(Arc::make_mut(&mut self.high), &other.high);
        }
    }
}

/// Replaces both arrays with the `ends` of their numbers and of any more.
#[inline(always)]
fn extend(low: &mut Words, high: &mut Words, more: Option<&Words>, ends: impl Fn([u128; 3]) -> [u128; 2]) {
    for at in 0..low.len() {
        let [least, most] = ends([low.get(at), high.get(at), more.unwrap_or(high).get(at)]);
        low.set(at, least);
        high.set(at, most);
    }
}

#[inline(always)]
fn ends([low, high, new]: [u128; 3], rank: impl Fn(u128) -> i128) -> [u128; 2] {
    let rank = |bits: &u128| rank(*bits);
    [min_by_key(low, new, rank), max_by_key(max_by_key(low, high, rank), new, rank)]
}

impl Bounds for Ranges {
    fn count(&self) -> usize {
        self.marks.len()
    }

    fn single(&self, index: usize) -> Option<u128> {
        let [low, high] = self.bits(index);
        (low == high && self.marks[index] < Mark::Lost).then_some(low)
    }

    fn contains(&self, index: usize, element: Element, bits: u128) -> bool {
        self.marks[index] >= Mark::Lost || self.spans(index, element, bits)
    }

    fn duplicate(&self) -> Box<dyn Bounds> {
        Box::new(self.clone())
    }

    fn pick(&self, positions: &[usize]) -> Box<dyn Bounds> {
        let marks = positions.iter().map(|&at| self.marks[at]).collect();
        let cancelled = Cancelled::gather(&[&self.cancelled], positions.iter().map(|&at| (0, at)));
        Box::new(Ranges::combined(&[self], marks, |words| words[0].pick(positions)).with_cancelled(cancelled))
    }

    fn copy(&mut self, to: usize, source: &Batch, from: usize) {
        let source = ranges_of(source);
        self.change(source, |ours, theirs| ours.set(to, theirs.get(from)));
        Arc::make_mut(&mut self.marks)[to] = source.marks[from];
        Arc::make_mut(&mut self.cancelled).copy(to, &source.cancelled, from);
    }

    fn append(&mut self, more: &Batch) {
        let more = ranges_of(more);
        self.change(more, Words::append);
        Arc::make_mut(&mut self.cancelled).append(self.marks.len(), &more.cancelled);
        Arc::make_mut(&mut self.marks).extend(&*more.marks);
    }
}
