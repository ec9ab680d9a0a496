//! Reduces failures, many at a time, so that a slow compiler is started once for each round and not for each candidate.

use crate::compare::{Comparison, compare};
use itertools::Itertools;
use lockstep_generate::Sample;
use lockstep_generate::reduce::Reduction;
use lockstep_interp::{MAX_STEPS, Trial, Verdict, has_tensors, replicas};
use lockstep_reports::KnownIssues;
use lockstep_targets::{Sessions, Target};

/// Each candidate that hangs costs seconds, so a hang is reduced only this far.
const MAX_ROUNDS_FOR_A_HANG: usize = 8;

/// A tensor compiler takes each candidate alone, so one reduction tries only this many.
const MAX_TENSOR_ROUNDS: usize = 150;

const PROBE_OPS: usize = 3;
const PLAINEST_MODES: usize = 3;

/// A failure at its smallest.
#[derive(Clone, Debug)]
pub struct Reduced {
    /// The program, and the one row on which it fails, or a row for each of its replicas.
    pub sample: Sample,
    /// How it fails.
    pub comparison: Comparison,
}

struct Progress {
    reduction: Reduction,
    comparison: Comparison,
    rounds: usize,
}

/// Shrinks each failure for as long as it keeps its verdict and its signature, or until it is plainly a known one.
pub fn reduce(
    sessions: &mut Sessions,
    target: &dyn Target,
    failures: &[(&Trial, &Comparison)],
    known: &KnownIssues,
) -> anyhow::Result<Vec<Reduced>> {
    let is_alone = |(trial, _): &(&Trial, &Comparison)| replicas(&trial.program) == 1;
    let mut shrunk =
        shrink(sessions, target, &failures.iter().copied().filter(is_alone).collect_vec(), known)?.into_iter();
    Ok(failures
        .iter()
        .filter_map(|failure| if is_alone(failure) { shrunk.next() } else { Some(launch(*failure)) })
        .collect())
}

/// A program on several replicas is kept whole, with a row for each, since no replica's values stand for the others'.
fn launch((trial, comparison): (&Trial, &Comparison)) -> Reduced {
    let (count, mut comparison) = (replicas(&trial.program), comparison.clone());
    let first = comparison.judgement.row / count * count;
    comparison.judgement.row -= first;
    let inputs = trial.inputs.select(&(first..trial.inputs.rows).take(count).collect_vec());
    Reduced { sample: Sample { program: trial.program.clone(), inputs }, comparison }
}

fn shrink(
    sessions: &mut Sessions,
    target: &dyn Target,
    failures: &[(&Trial, &Comparison)],
    known: &KnownIssues,
) -> anyhow::Result<Vec<Reduced>> {
    let (compiler, modes) = (target.compiler(), target.modes().len());
    let mut all = Vec::new();
    for &(trial, comparison) in failures {
        let reduction = Reduction::new(trial, failing_row(sessions, target, trial, comparison)?, compiler.contract);
        let mut progress = Progress { reduction, comparison: comparison.clone(), rounds: 0 };
        progress.aim();
        all.push(progress);
    }
    loop {
        let propose = |progress: &mut Progress| match progress.comparison.verdict() {
            Verdict::Timeout if progress.rounds >= MAX_ROUNDS_FOR_A_HANG => Vec::new(),
            Verdict::Timeout => progress.reduction.candidates(1),
            _ if !compiler.dialects.is_empty() && progress.rounds >= MAX_TENSOR_ROUNDS => Vec::new(),
            _ if progress.is_known(target, known) => Vec::new(),
            _ => progress.reduction.candidates(compiler.candidates),
        };
        let candidates = all.iter_mut().map(propose).collect_vec();
        let runs = all.iter().zip(&candidates).map(|(progress, trials)| progress.runs(trials, modes)).collect_vec();
        if runs.iter().all(Vec::is_empty) {
            return Ok(all.into_iter().map(Progress::finish).collect());
        }
        let mut comparisons = compare(sessions, target, &runs.concat())?.into_iter();
        for (progress, runs) in all.iter_mut().zip(&runs) {
            let failed = runs
                .iter()
                .zip(&mut comparisons)
                .filter(|((trial, _), comparison)| progress.is_kept_by(trial, comparison))
                .collect_vec();
            let mut located = Vec::new();
            for (&(trial, _), comparison) in failed.iter().map(|(run, comparison)| (*run, comparison)) {
                located.push((trial, failing_row(sessions, target, trial, comparison)?));
            }
            if let Some(chosen) = progress.reduction.adopt(located.into_iter()) {
                progress.comparison = failed[chosen].1.clone();
                progress.aim();
            }
            progress.rounds += 1;
        }
    }
}

/// A crash or a hang does not say which input it was on, so that is found by halving.
fn failing_row(
    sessions: &mut Sessions,
    target: &dyn Target,
    trial: &Trial,
    comparison: &Comparison,
) -> anyhow::Result<usize> {
    // A tensor kernel may refuse a value.
    let is_refusal = comparison.verdict() == Verdict::Rejected && has_tensors(&trial.program);
    if !matches!(comparison.verdict(), Verdict::Crash | Verdict::Timeout) && !is_refusal {
        return Ok(comparison.judgement.row);
    }
    // The first row alone is tried first: a crash of the compiler shows on any row.
    let (mut rows, mut middle) = (0..trial.inputs.rows, 1);
    while rows.len() > 1 {
        let inputs = trial.inputs.select(&(rows.start..middle).collect_vec());
        let half = Trial::new(trial.program.clone(), inputs, target.compiler().contract, MAX_STEPS)?;
        let fails = compare(sessions, target, &[(&half, comparison.mode)])?[0].fails_like(comparison);
        rows = if fails { rows.start..middle } else { middle..rows.end };
        middle = rows.start.midpoint(rows.end);
    }
    Ok(rows.start)
}

impl Progress {
    /// Candidates run in the failure's own mode. What a mode does with a value across a call depends on the value's other
    /// uses, so a tiny candidate with a call is tried in the plainest modes as well.
    fn runs<'a>(&self, trials: &'a [Trial], modes: usize) -> Vec<(&'a Trial, usize)> {
        let with_modes = |trial: &'a Trial| {
            let is_probe =
                trial.program.size() <= PROBE_OPS && trial.program.functions.len() > 1 && !has_tensors(&trial.program);
            let others = 0..if is_probe { modes.min(PLAINEST_MODES) } else { 0 };
            [self.comparison.mode].into_iter().chain(others).unique().map(move |mode| (trial, mode))
        };
        trials.iter().flat_map(with_modes).collect()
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

    fn is_known(&self, target: &dyn Target, known: &KnownIssues) -> bool {
        self.reduction.has_fewest_ops()
            && self.comparison.with_symptom(target, self.reduction.best(), |symptom| known.explains_by_ops(symptom))
    }

    /// The best trial has only the row that fails.
    fn aim(&mut self) {
        self.comparison.judgement.row = 0;
        self.comparison.actual.iter().for_each(|actual| self.reduction.aim(actual));
    }

    fn finish(self) -> Reduced {
        let best = self.reduction.best();
        Reduced {
            sample: Sample { program: best.program.clone(), inputs: best.inputs.clone() },
            comparison: self.comparison,
        }
    }
}
