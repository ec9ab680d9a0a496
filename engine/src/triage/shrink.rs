//! Shrinks failures, many at a time, so that a slow compiler is started once for each round and not for each candidate.

use super::{Class, Reduced, unless_stopped};
use crate::compare::{Comparison, compare, runner};
use crate::known::{Explanation, KnownIssues, Observation, Part};
use itertools::Itertools;
use lockstep_generate::Sample;
use lockstep_generate::reduce::Reduction;
use lockstep_interp::{has_tensors, replicas};
use lockstep_judge::{Trial, Verdict};
use lockstep_targets::{Sessions, Target, stop};
use std::slice::from_ref;

/// Each candidate that hangs costs seconds, so a reduction ends when it has met this many.
const MAX_HANGS: usize = 4;

/// The same for those that a back end gives up on early.
const MAX_QUICK_HANGS: usize = 200;

/// How many candidates that may hang are then tried at once.
const QUICK_WIDTH: usize = 8;

/// The most rounds of one reduction. The limits are counts, not times, so that a run can be repeated.
const MAX_ROUNDS: usize = 150;

const PROBE_OPS: usize = 3;
const PLAINEST_MODES: usize = 3;

/// One failure on its way to a minimum.
struct Progress<'a> {
    known: &'a KnownIssues,
    reduction: Reduction,
    /// Of the reduction's best trial.
    comparison: Comparison,
    explanation: Explanation<'a>,
    rounds: usize,
    hangs: usize,
    quick_hangs: usize,
}

/// Shrinks each failure for as long as it keeps its verdict and its signature, or until it is plainly a known one.
pub fn shrink(
    sessions: &mut Sessions,
    target: &dyn Target,
    failures: &[(&Trial, &Comparison)],
    known: &KnownIssues,
) -> anyhow::Result<Vec<Reduced>> {
    let mut all = Vec::new();
    for &(trial, comparison) in failures.iter().filter(|(trial, _)| replicas(&trial.program) == 1) {
        let (rows, _) = stop::hastily(|| failing_rows(sessions, target, trial, comparison));
        let Some(rows) = unless_stopped(rows)? else { break };
        let row = least_known(trial, comparison, rows, known)?;
        all.push(Progress::new(trial, comparison, row, known)?);
    }
    let is_done = unless_stopped(advance(sessions, target, &mut all))?.is_some();
    let mut all = all.into_iter();
    let mut reduced = Vec::new();
    for &(trial, comparison) in failures {
        reduced.push(match (replicas(&trial.program) == 1).then(|| all.next()) {
            Some(Some(it)) if !it.is_only_slow(sessions, target)? => {
                conclude(sessions, target, it.reduction.best(), it.comparison, known, is_done)?
            }
            Some(it) => conclude(sessions, target, trial, comparison.clone(), known, is_done && it.is_some())?,
            None => {
                // No replica's values stand for the others', so the program is kept whole, with a row for each.
                let count = replicas(&trial.program);
                let row = least_known(trial, comparison, comparison.wrong_rows(trial), known)?;
                let rows = (row / count * count..trial.inputs.rows).take(count).collect_vec();
                let launch = trial.with(trial.program.clone(), trial.inputs.select(&rows))?;
                conclude(sessions, target, &launch, comparison.of_rows(&launch, &rows), known, true)?
            }
        });
    }
    Ok(reduced)
}

fn advance(sessions: &mut Sessions, target: &dyn Target, all: &mut [Progress]) -> anyhow::Result<()> {
    loop {
        let candidates = all.iter_mut().map(|progress| progress.propose(target)).collect_vec();
        let runs = all.iter().zip(&candidates).map(|(progress, trials)| progress.runs(trials, target)).collect_vec();
        if runs.iter().all(Vec::is_empty) {
            return Ok(());
        }
        let (comparisons, quick_hangs) = stop::hastily(|| compare(sessions, target, &runs.concat()));
        let comparisons = comparisons?;
        let are_quick = comparisons.iter().filter(|it| it.verdict() == Verdict::Timeout).count() <= quick_hangs;
        let mut comparisons = comparisons.into_iter();
        for (progress, runs) in all.iter_mut().zip(&runs) {
            let tried = runs.iter().map(|&(trial, _)| trial).zip(&mut comparisons).collect_vec();
            let hangs = tried.iter().filter(|(_, comparison)| comparison.verdict() == Verdict::Timeout).count();
            *(if are_quick { &mut progress.quick_hangs } else { &mut progress.hangs }) += hangs;
            progress.take(sessions, target, &tried)?;
        }
    }
}

impl<'a> Progress<'a> {
    fn new(trial: &Trial, comparison: &Comparison, row: usize, known: &'a KnownIssues) -> anyhow::Result<Self> {
        let mut progress = Progress {
            known,
            reduction: Reduction::new(trial, row, trial.contract()),
            comparison: comparison.clone(),
            explanation: Explanation::default(),
            rounds: 0,
            hangs: usize::from(comparison.verdict() == Verdict::Timeout),
            quick_hangs: 0,
        };
        progress.aim(comparison, row)?;
        Ok(progress)
    }

    /// Aims at what the known issues leave unexplained in the best trial, which is one `row` of the `comparison`'s.
    fn aim(&mut self, comparison: &Comparison, row: usize) -> anyhow::Result<()> {
        let best = self.reduction.best();
        self.comparison = comparison.of_rows(best, &[row]);
        self.explanation = self.known.explain(&self.comparison.observe(best, 0), None)?;
        match (self.explanation.residue, &self.comparison.actual) {
            (Some(Part::Element(result, at)), _) => self.reduction.aim(Some((result, at))),
            (_, Ok(actual)) => self.reduction.aim(best.first_wrong(0, actual)),
            (_, Err(_)) => {}
        }
        Ok(())
    }

    fn propose(&mut self, target: &dyn Target) -> Vec<Trial> {
        let is_plainly_known =
            self.explanation.known().filter(|_| !self.explanation.is_presumed).is_some_and(|issue| {
                self.reduction.has_fewest_ops() || self.reduction.best().program.size() <= issue.op_count()
            });
        let has_waited_enough = self.hangs >= MAX_HANGS || self.quick_hangs >= MAX_QUICK_HANGS;
        if is_plainly_known || self.rounds >= MAX_ROUNDS || has_waited_enough {
            return Vec::new();
        }
        // The candidates of a program with control flow may all hang, or run long before they crash, so few are tried at
        // once until that is ruled out.
        let may_hang = self.reduction.best().program.ops().any(|op| !op.regions.is_empty());
        let width = match self.hangs {
            _ if self.quick_hangs > 0 => QUICK_WIDTH,
            0 if may_hang && self.comparison.is_silent => MAX_HANGS,
            0 if may_hang => MAX_HANGS * (1 + self.rounds),
            0 => usize::MAX,
            _ => 1,
        };
        let most = target.compiler().candidates;
        if self.comparison.verdict() != Verdict::Timeout {
            return self.reduction.candidates(width.min(most));
        }
        // Most edits of a scalar program leave no loop, and so are no risk.
        let is_a_loop_suspected = may_hang && !has_tensors(&self.reduction.best().program);
        let count = if is_a_loop_suspected { most } else { width.min(most) };
        let candidates = self.reduction.candidates_with_regions(count, width);
        // Finding the row that hangs would take more hangs.
        candidates.iter().filter_map(|it| it.with(it.program.clone(), it.inputs.select(&[0])).ok()).collect()
    }

    /// Whether what was taken for a hang in haste ends when it is given its time.
    fn is_only_slow(&self, sessions: &mut Sessions, target: &dyn Target) -> anyhow::Result<bool> {
        if self.comparison.verdict() != Verdict::Timeout || self.quick_hangs == 0 {
            return Ok(false);
        }
        let again = unless_stopped(compare(sessions, target, &[(self.reduction.best(), self.comparison.mode)]))?;
        Ok(again.is_none_or(|it| it[0].verdict() != Verdict::Timeout))
    }

    /// Candidates run in the failure's own mode. What a mode does with a value across a call depends on the value's other
    /// uses, so a tiny candidate with a call is tried in the plainest modes as well.
    fn runs<'t>(&self, trials: &'t [Trial], target: &dyn Target) -> Vec<(&'t Trial, usize)> {
        let with_modes = |trial: &'t Trial| {
            let is_probe =
                trial.program.size() <= PROBE_OPS && trial.program.functions.len() > 1 && !has_tensors(&trial.program);
            let others = 0..if is_probe { target.modes().len().min(PLAINEST_MODES) } else { 0 };
            [self.comparison.mode].into_iter().chain(others).unique().map(move |mode| (trial, mode))
        };
        trials.iter().flat_map(with_modes).collect()
    }

    /// Goes on from the smallest candidate that has the same fault, if any has.
    fn take(
        &mut self,
        sessions: &mut Sessions,
        target: &dyn Target,
        tried: &[(&Trial, Comparison)],
    ) -> anyhow::Result<()> {
        self.rounds += 1;
        let before = self.comparison.observe(self.reduction.best(), 0);
        let mut kept = Vec::new();
        for (trial, comparison) in tried.iter().filter(|(trial, comparison)| self.is_kept_by(trial, comparison)) {
            for row in failing_rows(sessions, target, trial, comparison)? {
                if !self.slides(&before, &comparison.observe(trial, row))? {
                    kept.push((*trial, row, comparison));
                    break;
                }
            }
        }
        let chosen = self.reduction.adopt(kept.iter().map(|&(trial, row, _)| (trial, row)));
        chosen.map_or(Ok(()), |chosen| self.aim(kept[chosen].2, kept[chosen].1))
    }

    /// A tensor compiler may get an op wrong in one way for a constant and in another for an input. So with the same ops
    /// and the same right result, the wrong one must be the same too.
    fn is_kept_by(&self, trial: &Trial, comparison: &Comparison) -> bool {
        let best = self.reduction.best();
        let has_lost_a_constant = has_tensors(&best.program)
            && trial.program.size() == best.program.size()
            && trial.inputs.columns.len() > best.inputs.columns.len()
            && trial.expected.values == best.expected.values;
        comparison.fails_like(&self.comparison) && (!has_lost_a_constant || comparison.actual == self.comparison.actual)
    }

    /// Whether a candidate fails for a known reason that the best trial's failure does not have: it sets off an issue
    /// that the best cannot, or it has the same ops and has only lost what the issues left unexplained.
    fn slides(&self, before: &Observation, after: &Observation) -> anyhow::Result<bool> {
        if self.reduction.is_restating() {
            return Ok(false);
        }
        if self.known.is_newly_triggered(before, after) {
            return Ok(true);
        }
        let doubts = &self.explanation.doubts;
        if self.explanation.residue.is_none()
            || doubts.is_empty()
            || after.trial.program.size() < before.trial.program.size()
        {
            return Ok(false);
        }
        let explanation = self.known.explain(after, None)?;
        Ok(explanation.known().is_some_and(|issue| doubts.iter().any(|(id, _)| *id == issue.id)))
    }
}

/// The row that the known issues have least to say about.
fn least_known(trial: &Trial, comparison: &Comparison, rows: Vec<usize>, known: &KnownIssues) -> anyhow::Result<usize> {
    let mut least = (comparison.judgement.row, (true, true, usize::MAX));
    for row in rows {
        let seen = comparison.observe(trial, row);
        let explanation = known.explain(&seen, None)?;
        let is_known = explanation.known().is_some();
        let rank = (is_known && !explanation.is_presumed, is_known, known.suspects(from_ref(&seen)).len());
        least = if rank < least.1 { (row, rank) } else { least };
        if rank == (false, false, 0) {
            break;
        }
    }
    Ok(least.0)
}

/// A crash or a hang does not say which input it was on, so one is found by halving.
fn failing_rows(
    sessions: &mut Sessions,
    target: &dyn Target,
    trial: &Trial,
    comparison: &Comparison,
) -> anyhow::Result<Vec<usize>> {
    // A tensor kernel may refuse a value.
    let is_refusal = comparison.verdict() == Verdict::Rejected && has_tensors(&trial.program);
    if !matches!(comparison.verdict(), Verdict::Crash | Verdict::Timeout) && !is_refusal {
        return Ok(comparison.wrong_rows(trial));
    }
    // The first row alone is tried first: a crash of the compiler shows on any row.
    let mut rows = 0..trial.inputs.rows;
    let mut middle = 1;
    while rows.len() > 1 {
        let half = trial.with(trial.program.clone(), trial.inputs.select(&(rows.start..middle).collect_vec()))?;
        let fails = compare(sessions, target, &[(&half, comparison.mode)])?[0].fails_like(comparison);
        rows = if fails { rows.start..middle } else { middle..rows.end };
        middle = rows.start.midpoint(rows.end);
    }
    Ok(vec![rows.start])
}

/// Puts every wrong row to the known issues, with the compiler at hand to try their cures on.
fn conclude(
    sessions: &mut Sessions,
    target: &dyn Target,
    trial: &Trial,
    comparison: Comparison,
    known: &KnownIssues,
    is_done: bool,
) -> anyhow::Result<Reduced> {
    let mut class = Class::Undecided;
    for row in comparison.wrong_rows(trial) {
        let seen = comparison.observe(trial, row).in_mode(target.modes().swap_remove(comparison.mode));
        let explanation =
            unless_stopped(known.explain(&seen, Some(&mut runner(sessions, target, Some(comparison.mode)))))?;
        let may_be_known =
            || !known.suspects(from_ref(&seen)).is_empty() || known.issues.iter().any(|it| it.has_rules());
        class = match explanation.as_ref().map(|it| (it.known(), &it.doubts)) {
            Some((Some(issue), _)) => Class::Known(issue.id.clone()),
            _ if comparison.is_old => Class::Old,
            Some((None, doubts)) if is_done || !may_be_known() => {
                Class::New(doubts.iter().map(|(id, reason)| format!("{id}: {reason}")).unique().collect())
            }
            _ => Class::Undecided,
        };
        if !matches!(class, Class::Known(_)) {
            break;
        }
    }
    Ok(Reduced { sample: Sample { program: trial.program.clone(), inputs: trial.inputs.clone() }, comparison, class })
}
