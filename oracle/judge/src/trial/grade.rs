//! Takes each element of a row's results through the tiers, until one settles it.

use super::Trial;
use super::allowed::AllowedRow;
use crate::dense::DenseDomain;
use crate::numbers::{Elements, distance, is_near, numbers, size};
use crate::ranges::{Mark, Ranges, ranges_of};
use crate::sets::{Allowed, OnDemand};
use crate::tightness::{LEAST_SCALE, Tightness, is_too_wide};
use crate::verdict::{Sharpness, Tier, Verdict};
use itertools::Itertools;
use lockstep_interp::domain::{Batch, Domain};
use lockstep_interp::elementwise::format;
use lockstep_interp::{Liberties, Liberty, Producers, Runner, Status, has_tensors};
use lockstep_ir::Element;
use std::hash::{DefaultHasher, Hasher};
use std::rc::Rc;
use std::sync::Arc;

/// Where no tensor has more elements than this, sets cost no more than dense bounds.
const TINY: usize = 16;

/// How many elements of one result get sets, and how many if those depend on too many others.
const ON_DEMAND: [usize; 2] = [1 << 16, 1 << 6];

/// The liberties by which a result jumps, so that its distance from the reference measures nothing.
const JUMPS: &[Liberty] = &[Liberty::Flushing, Liberty::NanOrder, Liberty::FiniteConstants];

/// How far an element has got.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Grade {
    /// It has the reference's bits.
    Agree,
    Legal,
    /// It is legal by one of the [`JUMPS`].
    Jump,
    /// It is within bounds, but they are too wide to show a small fault. Noise may.
    Loose,
    /// It is outside dense bounds, or nothing has looked at it.
    Doubtful,
    Unbounded,
    /// Its sets say nothing, by the contract. Noise may, if that is only because they grew wide.
    SeemsOpen,
    Open,
    Inaccurate,
    Mismatch,
}

impl Grade {
    pub fn verdict(self) -> Verdict {
        match self {
            Grade::Agree => Verdict::Agree,
            Grade::Legal | Grade::Jump | Grade::Loose => Verdict::Legal,
            Grade::Doubtful | Grade::Unbounded | Grade::SeemsOpen | Grade::Open => Verdict::Unspecified,
            Grade::Inaccurate => Verdict::Inaccurate,
            Grade::Mismatch => Verdict::Mismatch,
        }
    }

    pub fn tightness(self) -> Tightness {
        match self {
            Grade::Doubtful | Grade::Unbounded => Tightness::Unbounded,
            Grade::SeemsOpen | Grade::Open => Tightness::Open,
            _ => Tightness::Tight,
        }
    }

    pub fn is_wrong(self) -> bool {
        matches!(self, Grade::Inaccurate | Grade::Mismatch)
    }
}

/// The grades of one row.
#[derive(Default)]
pub(super) struct Graded {
    /// Those of each result's elements. A result of another type than the reference's has none.
    pub results: Vec<Vec<Grade>>,
    pub liberties: Liberties,
    pub sharpness: Sharpness,
    /// That of the [loose](Grade::Loose) elements, which counts unless noise does better.
    loose: Sharpness,
}

/// One result of the reference and of a compiler.
pub(super) struct Pair<'a> {
    pub position: usize,
    pub expected: Elements<'a>,
    pub actual: Elements<'a>,
    /// The usual size of its numbers.
    pub scale: f64,
}

impl Pair<'_> {
    /// An error as a part of the size of the reference's number, or of the usual one.
    #[inline]
    pub fn relative(&self, error: f64, expected: [f64; 2]) -> f64 {
        if error.is_finite() { error / size(expected).max(self.scale).max(f64::MIN_POSITIVE) } else { 0.0 }
    }

    /// Whether two numbers differ by so few roundings that noise could not tell them apart.
    #[inline]
    pub fn is_close(&self, expected: [f64; 2], actual: [f64; 2]) -> bool {
        self.relative(distance(expected, actual), expected) <= self.close()
    }

    /// How far that is, as a [relative](Self::relative) error.
    #[inline]
    fn close(&self) -> f64 {
        let (Element::Float(format) | Element::Complex(format)) = self.expected.ty.element() else {
            return f64::INFINITY;
        };
        format.unit_roundoff() * if format.width() < 32 { 8.0 } else { 128.0 }
    }
}

impl Trial {
    /// Grades the results of a row on which both the reference and the compiler return. Unless it `is_thorough`, noise
    /// convicts nothing, which takes many runs.
    pub(super) fn grade(&self, row: usize, actual: &[Elements], is_thorough: bool) -> Arc<Graded> {
        let columns = &self.expected.values.columns;
        let results = actual.iter().copied().enumerate();
        let results = results.filter(|(at, result)| columns.get(*at).is_some_and(|column| column.ty == *result.ty));
        if !has_tensors(&self.program) {
            return self.go_through_tiers(row, results, false).into();
        }
        let mut hasher = DefaultHasher::new();
        for (at, result) in results.clone() {
            hasher.write_usize(at);
            result.iter().for_each(|bits| hasher.write_u128(bits));
        }
        let hash = hasher.finish();
        if let Some((_, graded)) = self.known.borrow().graded.get(&row).filter(|(before, _)| *before == hash) {
            return graded.clone();
        }
        let graded = Arc::new(self.go_through_tiers(row, results, is_thorough));
        if is_thorough {
            self.known.borrow_mut().graded.insert(row, (hash, graded.clone()));
        }
        graded
    }

    fn go_through_tiers<'a>(
        &self,
        row: usize,
        actual: impl Iterator<Item = (usize, Elements<'a>)>,
        is_thorough: bool,
    ) -> Graded {
        let columns = &self.expected.values.columns;
        let pair = |(position, actual): (usize, Elements<'a>)| {
            let expected = Elements { ty: &columns[position].ty, words: &columns[position].words, row };
            Pair { position, expected, actual, scale: expected.scale() }
        };
        let pairs = &actual.map(pair).collect_vec();
        let mut graded = Graded { results: vec![Vec::new(); columns.len()], ..Graded::default() };
        for pair in pairs {
            // Where the reference has met an open case, its bits may only stand in for any.
            let by_bits =
                |(ours, theirs)| if ours == theirs && !self.open[row] { Grade::Agree } else { Grade::Doubtful };
            graded.results[pair.position] = pair.expected.iter().zip(pair.actual.iter()).map(by_bits).collect();
        }
        let is_dense = !self.is_tiny() && self.by_dense_bounds(row, pairs, &mut graded);
        if graded.results.iter().any(|grades| grades.contains(&Grade::Doubtful)) {
            if is_dense {
                self.by_sets_on_demand(row, pairs, &mut graded);
            } else if self.is_tiny() || self.is_small() {
                self.by_all_sets(row, pairs, &mut graded);
            }
        }
        if has_tensors(&self.program) && !graded.results.iter().flatten().any(|grade| grade.is_wrong()) {
            self.by_noise(row, pairs, &mut graded, is_thorough);
        }
        if graded.results.iter().any(|grades| grades.contains(&Grade::Loose)) {
            graded.sharpness += graded.loose;
        }
        graded
    }

    /// Whether sets are the first thing to try.
    pub(super) fn is_tiny(&self) -> bool {
        let types = self.program.functions.iter().flat_map(|function| &function.types);
        let settled = self.inputs.columns.iter().chain(&self.expected.values.columns).map(|column| &column.ty);
        !has_tensors(&self.program) || types.chain(settled).all(|ty| ty.count() <= TINY)
    }

    /// The results of a row in a domain, if it returns them in the reference's types.
    fn run_in(&self, domain: Rc<dyn Domain>, row: usize) -> Option<Vec<Rc<Batch>>> {
        let run =
            Runner::new(&self.program, self.contract, self.steps).in_domain(domain).run(&self.inputs, &[row]).ok()?;
        let has_its_types =
            run.columns.iter().map(|it| &it.ty).eq(self.expected.values.columns.iter().map(|it| &it.ty));
        (run.statuses == [Status::Running] && has_its_types).then_some(run.columns)
    }

    /// Tells whether the run came to its end.
    fn by_dense_bounds(&self, row: usize, pairs: &[Pair], graded: &mut Graded) -> bool {
        let domain = Rc::new(DenseDomain::default());
        let results = self.run_in(domain.clone(), row);
        self.known.borrow_mut().losses.entry(row).or_insert_with(|| domain.losses());
        if pairs.iter().any(|pair| !pair.expected.iter().eq(pair.actual.iter())) {
            graded.liberties |= domain.liberties();
        }
        let Some(results) = results else { return false };
        pairs.iter().for_each(|pair| self.within_ranges(pair, &results[pair.position], graded));
        true
    }

    fn within_ranges(&self, pair: &Pair, bounds: &Batch, graded: &mut Graded) {
        let ty = pair.expected.ty;
        let element = ty.element();
        let ranges: &Ranges = ranges_of(bounds);
        let is_computed =
            bounds.producers().meets(Producers::ARITHMETIC) || !self.contract.copies_keep_nan(format(element));
        let frees_nan =
            element.is_float() && is_computed && self.contract.allows(Liberty::NanBits) && !self.contract.quiets_nans;
        let mut close = None::<f64>;
        let mut loose = None::<f64>;
        let elements = pair.expected.iter().zip(pair.actual.iter()).zip(&mut graded.results[pair.position]).enumerate();
        for (at, ((ours, theirs), grade)) in elements.filter(|(_, (_, grade))| **grade == Grade::Doubtful) {
            let [expected, actual] = [ours, theirs].map(|bits| numbers(ty, bits));
            *grade = match ranges.marks[at] {
                Mark::Open if ours == theirs || !self.is_small() => Grade::Open,
                Mark::Open => Grade::Doubtful,
                _ if ours == theirs => Grade::Agree,
                _ if frees_nan && expected[0].is_nan() && actual[0].is_nan() => {
                    graded.liberties |= Liberty::NanBits;
                    Grade::Legal
                }
                Mark::Lost if !self.is_small() => Grade::Unbounded,
                Mark::Exact | Mark::Rounded if ranges.spans(at, element, theirs) => {
                    let [low, high] = ranges.bits(at).map(|bits| numbers(ty, bits));
                    let is_whole = !(element.is_float() || element.is_complex());
                    if !is_whole && (0..2).any(|part| is_too_wide([low[part], high[part]], pair.scale)) {
                        Grade::Unbounded
                    } else {
                        let is_close = pair.is_close(expected, actual);
                        let widest = if is_close { &mut close } else { &mut loose };
                        *widest = Some(pair.relative(distance(low, high) / 2.0, expected).max(widest.unwrap_or(0.0)));
                        if is_close { Grade::Legal } else { Grade::Loose }
                    }
                }
                _ => Grade::Doubtful,
            };
        }
        close.inspect(|&radius| graded.sharpness.add(Tier::Bounds, radius.min(pair.close())));
        loose.inspect(|&radius| graded.loose.add(Tier::Bounds, radius));
    }

    fn by_sets_on_demand(&self, row: usize, pairs: &[Pair], graded: &mut Graded) {
        let Some(results) = self.run_in(Rc::new(OnDemand::new(self.contract)), row) else {
            if self.is_small() {
                self.by_all_sets(row, pairs, graded);
            }
            return;
        };
        for pair in pairs {
            let doubtful = graded.results[pair.position].iter().positions(|&grade| grade == Grade::Doubtful);
            let doubtful = doubtful.take(ON_DEMAND[0]).collect_vec();
            let first = |count: usize| OnDemand::sets(&results[pair.position], &doubtful[..count.min(doubtful.len())]);
            let sets = ON_DEMAND.into_iter().find_map(first).unwrap_or_default();
            self.within_sets(row, pair, doubtful.iter().copied().zip(&sets), graded);
        }
    }

    fn by_all_sets(&self, row: usize, pairs: &[Pair], graded: &mut Graded) {
        let allowed = self.allowed(row);
        for pair in pairs {
            if let AllowedRow::Values(results) = &*allowed {
                self.within_sets(
                    row,
                    pair,
                    results[pair.position].iter().enumerate().take(pair.expected.count()),
                    graded,
                );
            } else if self.known.borrow().losses[&row].of_whole_row() == Tightness::Open {
                let doubtful = graded.results[pair.position].iter_mut().filter(|grade| **grade == Grade::Doubtful);
                doubtful.for_each(|grade| *grade = Grade::Open);
            }
        }
    }

    fn within_sets<'a>(
        &self,
        row: usize,
        pair: &Pair,
        sets: impl Iterator<Item = (usize, &'a Allowed)>,
        graded: &mut Graded,
    ) {
        let ty = pair.expected.ty;
        let element = ty.element();
        let ours = pair.expected.getter();
        let theirs = pair.actual.getter();
        // A bound that has grown too wide reaches into open cases that the real value never meets.
        let has_lost_a_bound = self.known.borrow().losses[&row].unbounded.is_some();
        for (at, set) in sets {
            let grade = &mut graded.results[pair.position][at];
            if *grade != Grade::Doubtful {
                continue;
            }
            let [expected, actual] = [ours(at), theirs(at)].map(|bits| numbers(ty, bits));
            let is_other_nan = ours(at) != theirs(at) && expected[0].is_nan() && actual[0].is_nan();
            *grade = match set.tightness(element, pair.scale.max(LEAST_SCALE)) {
                _ if is_other_nan && !self.contract.allows(Liberty::NanBits) => Grade::Mismatch,
                _ if !set.contains(element, theirs(at)) => {
                    let is_inaccurate = set.liberties.contains(Liberty::Accuracy) && is_near(ty, ours(at), theirs(at));
                    if is_inaccurate { Grade::Inaccurate } else { Grade::Mismatch }
                }
                Tightness::Open if has_lost_a_bound => Grade::Unbounded,
                Tightness::Open if self.open[row] => Grade::Open,
                Tightness::Open => Grade::SeemsOpen,
                _ if ours(at) == theirs(at) => Grade::Agree,
                Tightness::Unbounded => Grade::Unbounded,
                _ if set.liberties.has_any(JUMPS) && set.is_listed() => Grade::Jump,
                _ if set.is_listed() || pair.is_close(expected, actual) => Grade::Legal,
                _ => Grade::Loose,
            };
            if ours(at) != theirs(at) && !grade.is_wrong() {
                graded.liberties |= set.liberties;
            }
            let radius = pair.relative(set.radius(element), expected);
            match grade {
                Grade::Legal | Grade::Jump => graded.sharpness.add(Tier::Sets, radius.min(pair.close())),
                Grade::Loose => graded.loose.add(Tier::Sets, radius),
                Grade::Inaccurate | Grade::Mismatch => graded.sharpness.add(Tier::Sets, 0.0),
                _ => {}
            }
        }
    }
}
