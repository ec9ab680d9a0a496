//! Judges a compiler's results, and counts how many of their elements could have been found wrong.

use super::allowed::AllowedRow;
use super::grade::Grade;
use super::{Judgement, Source, Trial};
use crate::numbers::Elements;
use crate::sets::{Allowed, Set};
use crate::tightness::Tightness;
use crate::verdict::{Share, Tally, Verdict};
use itertools::Itertools;
use lockstep_interp::{Liberties, Lowered, MAX_STEPS, Unsupported, replicas};
use lockstep_ir::{Column, Element, Outcome, Results, Table, Type};
use std::ops::Range;

/// The elements of each result on one row.
pub(super) fn elements_of(results: &Results, row: usize) -> Vec<Elements<'_>> {
    results.values.columns.iter().map(|Column { ty, words }| Elements { ty, words, row }).collect()
}

impl Trial {
    /// Compares a compiler's results, one for each row of [`inputs`](Self::inputs).
    pub fn judge(&self, actual: &Results) -> Judgement {
        self.judge_rows(actual, 0..self.inputs.rows)
    }

    /// Whether a compiler gave results, and none of them is wrong.
    pub fn accepts<E>(&self, execution: &Result<Results, E>) -> bool {
        execution.as_ref().is_ok_and(|actual| !self.judge(actual).verdict.is_finding())
    }

    /// Judges a claim about one row, such as an `EXPECT` line.
    pub fn judge_outcome(&self, row: usize, outcome: &Outcome) -> Judgement {
        let replicas = replicas(&self.program);
        let first = row - row % replicas;
        let own = row % replicas;
        let inputs = self.inputs.select(&(first..self.inputs.rows.min(first + replicas)).collect_vec());
        let alone =
            Trial::new(self.program.clone(), inputs, self.contract, self.steps).expect("this row has run before");
        let mut claimed = alone.expected.clone();
        claimed.traps[own] = if let Outcome::Trap(trap) = outcome { Some(*trap) } else { None };
        if let Outcome::Values(values) = outcome {
            let rows = (0..alone.inputs.rows)
                .map(|row| if row == own { values.clone() } else { claimed.values.row(row) })
                .collect_vec();
            claimed.values = Table::from_rows(values.iter().map(|value| &value.ty), &rows);
        }
        let judgement = alone.judge_rows(&claimed, own..own + 1);
        let known = &mut *self.known.borrow_mut();
        known.allowed.extend(alone.known.borrow_mut().allowed.remove(&own).map(|allowed| (row, allowed)));
        known.losses.extend(alone.known.borrow_mut().losses.remove(&own).map(|losses| (row, losses)));
        judgement
    }

    /// Judges a lowering of this tensor program, by running the scalar one on the reference. A finding here is
    /// Lockstep's fault, and no compiler's.
    pub fn judge_lowering(&self, lowered: &Lowered) -> Result<Judgement, Unsupported> {
        let scalar = Trial::new(lowered.program.clone(), lowered.inputs(&self.inputs), self.contract, MAX_STEPS)?;
        Ok(self.judge(&lowered.results(&scalar.expected)))
    }

    /// Judges the reference's own outcome on one row, which tells how much of it the contract settles.
    pub(crate) fn judge_own(&self, row: usize) -> Judgement {
        self.judge_rows(&self.expected, row..row + 1)
    }

    fn judge_rows(&self, actual: &Results, rows: Range<usize>) -> Judgement {
        let per_row = self.expected.values.columns.len().max(1);
        let both_return = |&row: &usize| self.expected.traps[row].is_none() && actual.traps[row].is_none();
        if let Some(row) = rows.clone().find(both_return).filter(|&row| self.has_wrong_types(row, actual)) {
            let elements = Share::all(Tightness::Tight, rows.len() * self.elements_of_a_row().max(1));
            let tally = Tally { wrong: (rows.len() * per_row) as u64, elements, ..Tally::default() };
            return Judgement { verdict: Verdict::Mismatch, row, tally, liberties: Liberties::default() };
        }
        let doubtful = self.doubtful_rows(actual).into_iter().filter(|row| rows.contains(row)).collect_vec();
        let mut tally = Tally { agree: ((rows.len() - doubtful.len()) * per_row) as u64, ..Tally::default() };
        for row in rows.filter(|row| doubtful.binary_search(row).is_err()) {
            tally.elements += self.share_of_equal_row(row);
        }
        let mut judgement = Judgement { verdict: Verdict::Agree, row: 0, tally, liberties: Liberties::default() };
        if self.is_tiny() {
            self.derive_allowed(&doubtful);
        }
        for row in doubtful {
            let results = match both_return(&row) {
                true => self.judge_values(row, actual, &mut judgement),
                false => (0..per_row).map(|result| self.judge_trap(row, result, actual)).collect(),
            };
            for (verdict, elements) in results {
                judgement.tally.count(verdict);
                judgement.tally.elements += elements;
                if verdict > judgement.verdict {
                    judgement.verdict = verdict;
                    judgement.row = row;
                }
            }
        }
        if self.source == Source::SpecialSamples && !judgement.verdict.is_finding() {
            judgement.tally.elements = Share::default();
        } else if !judgement.verdict.is_finding() && !judgement.tally.elements.reaches(Share::ENOUGH) {
            judgement.verdict = Verdict::Unspecified;
        }
        judgement
    }

    /// Judges one result of a row on which the reference or the compiler traps.
    pub(super) fn judge_trap(&self, row: usize, result: usize, actual: &Results) -> (Verdict, Share) {
        let count = self.expected.values.columns.get(result).map_or(0, |column| column.ty.count());
        let (verdict, tightness) = match (&*self.allowed(row), actual.traps[row]) {
            (AllowedRow::Anything, _) => (Verdict::Unspecified, self.known.borrow().losses[&row].of_whole_row()),
            (AllowedRow::Trap(expected), Some(trap)) if trap == *expected => (Verdict::Agree, self.of_a_trap()),
            (AllowedRow::Trap(_), _) if self.contract.may_skip_traps => (Verdict::Unspecified, Tightness::Open),
            // The reference has trapped on the bits that stand in for an open value.
            (AllowedRow::Values(_), None) => (Verdict::Unspecified, Tightness::Open),
            _ => (Verdict::Mismatch, Tightness::Tight),
        };
        (verdict, Share::all(tightness, count.max(1)))
    }

    /// Judges each result of a row on which both return.
    fn judge_values(&self, row: usize, actual: &Results, judgement: &mut Judgement) -> Vec<(Verdict, Share)> {
        let actual = elements_of(actual, row);
        // One row that noise convicts is enough, and each takes many runs.
        let graded = self.grade(row, &actual, judgement.tally.sharpness.noise_ratio.is_none());
        judgement.liberties |= graded.liberties;
        judgement.tally.sharpness += graded.sharpness;
        let judge = |(position, column): (usize, &Column)| match actual.get(position).filter(|it| *it.ty == column.ty) {
            Some(actual) => self.judge_value(&graded.results[position], actual),
            None => (Verdict::Unspecified, Share::all(Tightness::Open, column.ty.count().max(1))),
        };
        let results = self.expected.values.columns.iter().enumerate().map(judge);
        results.pad_using(1, |_| (Verdict::Agree, Share::default())).collect()
    }

    fn judge_value(&self, grades: &[Grade], actual: &Elements) -> (Verdict, Share) {
        let element = actual.ty.element();
        let mut worst = Verdict::Agree;
        let mut share = Share::default();
        for (grade, bits) in grades.iter().zip(actual.iter()) {
            let says_nothing =
                grade.tightness() == Tightness::Tight && !grade.is_wrong() && self.is_chance_nan(element, bits);
            share += Share::all(if says_nothing { Tightness::Open } else { grade.tightness() }, 1);
            worst = worst.max(grade.verdict());
        }
        let is_mostly_unjudged = worst == Verdict::Legal && share.unjudged > 0 && !share.reaches(Share::ENOUGH);
        (if is_mostly_unjudged { Verdict::Unspecified } else { worst }, share)
    }

    /// The reference's own bits are right, however wide the bounds around them would be.
    fn share_of_equal_row(&self, row: usize) -> Share {
        if self.expected.traps[row].is_some() {
            return Share::all(self.of_a_trap(), self.elements_of_a_row().max(1));
        }
        let nans =
            |column: &Column| column.elements(row).filter(|&it| self.is_chance_nan(column.ty.element(), it)).count();
        let open = if self.source == Source::Given { 0 } else { self.expected.values.columns.iter().map(nans).sum() };
        Share { judged: (self.elements_of_a_row() - open) as u64, unjudged: 0, open: open as u64 }
    }

    /// Right and wrong arithmetic alike make NaN of NaN. So it counts only where someone chose the input for it.
    fn is_chance_nan(&self, element: Element, bits: u128) -> bool {
        self.source != Source::Given
            && match element {
                Element::Float(format) => format.decode(bits).is_nan(),
                Element::Complex(format) => format.parts(bits).iter().all(|&part| format.decode(part).is_nan()),
                _ => false,
            }
    }

    /// A sample that the program refuses, where it need not, shows nothing.
    fn of_a_trap(&self) -> Tightness {
        if self.contract.may_skip_traps && self.source != Source::Given { Tightness::Open } else { Tightness::Tight }
    }

    fn elements_of_a_row(&self) -> usize {
        self.expected.values.columns.iter().map(|column| column.ty.count()).sum()
    }

    fn has_other_type(&self, result: usize, actual: &Results) -> bool {
        let [ours, theirs] =
            [&self.expected, actual].map(|results| results.values.columns.get(result).map(|it| &it.ty));
        ours != theirs
    }

    /// Scratch space, which may hold anything, may be empty. If it has no declared shape, it may have any.
    fn has_wrong_types(&self, row: usize, actual: &Results) -> bool {
        let is_scratch = |result: usize| {
            let is_open = |sets: &Vec<Allowed>| sets.iter().all(|set| set.set == Set::Any);
            let is_empty = actual.values.columns.get(result).is_some_and(|column| column.ty.count() == 0);
            let declared = self.program.entry().results.get(result);
            declared.is_some_and(|ty| is_empty || matches!(ty, Type::Dynamic(_)))
                && matches!(&*self.allowed(row), AllowedRow::Values(results) if is_open(&results[result]))
        };
        let count = self.expected.values.columns.len().max(actual.values.columns.len());
        (0..count).any(|result| self.has_other_type(result, actual) && !(self.open[row] && is_scratch(result)))
    }
}
