//! Runs trials on a target and judges what comes back.

use crate::known::Observation;
use crate::records::{Difference, Evidence, Shown, WrongElements, is_silent, signature};
use itertools::Itertools;
use lockstep_interp::{Liberties, has_tensors};
use lockstep_ir::{Outcome, Results, Table};
use lockstep_judge::{Judgement, Measures, Tally, Trial, Verdict};
use lockstep_targets::{Execution, Failure, Job, Sessions, Target};
use std::sync::Arc;

/// What one target did with one trial, in one mode.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The verdict, and the counts behind it.
    pub judgement: Judgement,
    /// A position in the target's modes.
    pub mode: usize,
    /// The outcome on the judgement's row, or why there is none.
    pub actual: Result<Outcome, Failure>,
    /// Figures about the elements of the results.
    pub measures: Measures,
    /// The outcomes of all rows, if some are wrong.
    pub results: Option<Arc<Results>>,
    /// Whether it ended without a word about the cause, so that only its reduced program tells it from other failures.
    pub is_silent: bool,
    /// Whether it is a failure on a program that the target's baseline does not get right either.
    pub is_old: bool,
}

impl Comparison {
    /// Judges what came of a trial in a mode.
    pub fn new(trial: &Trial, mode: usize, execution: Execution) -> Comparison {
        Comparison::measured_if(trial, mode, execution, has_tensors(&trial.program))
    }

    fn measured_if(trial: &Trial, mode: usize, execution: Execution, is_measured: bool) -> Comparison {
        let execution = execution.map_err(|failure| match failure {
            Failure::Timeout if trial.may_not_end() => {
                Failure::Unsupported("it did not finish, but the contract leaves the rounds of a loop open".into())
            }
            Failure::Crash(_) if trial.may_be_undefined() => Failure::Unsupported(
                "it crashed, but on values that the contract allows, its behaviour is undefined".into(),
            ),
            failure => failure,
        });
        let judgement = match &execution {
            Ok(results) => trial.judge(results),
            Err(failure) => Judgement {
                verdict: verdict_of(failure),
                row: 0,
                tally: Tally::default(),
                liberties: Liberties::default(),
            },
        };
        let measures = execution.as_ref().ok().filter(|_| is_measured).map(|results| trial.measure(results));
        let is_silent = match &execution {
            Err(Failure::Crash(message) | Failure::Panic(message)) => is_silent(message),
            // Hangs are costly to reduce, and a compiler of scalar code has few.
            execution => matches!(execution, Err(Failure::Timeout)) && has_tensors(&trial.program),
        };
        let actual = execution.as_ref().map(|results| results.outcome(judgement.row)).map_err(Failure::clone);
        let results = execution.ok().filter(|_| judgement.verdict.is_finding()).map(Arc::new);
        Comparison {
            mode,
            actual,
            judgement,
            measures: measures.unwrap_or_default(),
            results,
            is_silent,
            is_old: false,
        }
    }

    /// The same for a model or a part of one, whose error is not measured.
    pub fn of_model(trial: &Trial, execution: Execution) -> Comparison {
        Comparison::measured_if(trial, 0, execution, false)
    }

    /// The same for a trial that has only these of its rows.
    pub fn of_rows(&self, trial: &Trial, rows: &[usize]) -> Comparison {
        let Some(all) = &self.results else {
            let row = rows.iter().position(|&row| row == self.judgement.row).unwrap_or(0);
            return Comparison { judgement: Judgement { row, ..self.judgement.clone() }, ..self.clone() };
        };
        let traps = rows.iter().map(|&row| all.traps[row]).collect();
        let own = Comparison::new(trial, self.mode, Ok(Results { values: all.values.select(rows), traps }));
        Comparison { is_old: self.is_old && own.verdict().is_finding(), ..own }
    }

    /// Holds a failure to what the baseline did. If some rows are wrong on both, only the others are left as wrong.
    fn against(self, trial: &Trial, baseline: &Comparison) -> Comparison {
        let (Some(results), Some(_)) = (&self.results, &baseline.results) else {
            let is_right = baseline.verdict() != Verdict::Unsupported && !baseline.verdict().is_finding();
            return Comparison { is_old: !is_right, ..self };
        };
        let old = baseline.wrong_rows(trial);
        if self.wrong_rows(trial).iter().all(|row| old.binary_search(row).is_ok()) {
            return Comparison { is_old: true, ..self };
        }
        let types = |results: &Results| results.values.columns.iter().map(|column| column.ty.clone()).collect_vec();
        if types(results) != types(&trial.expected) {
            return self;
        }
        let source = |row| if old.binary_search(&row).is_ok() { &trial.expected } else { &**results };
        let rows = (0..trial.inputs.rows).map(|row| source(row).values.row(row)).collect_vec();
        let traps = (0..trial.inputs.rows).map(|row| source(row).traps[row]).collect();
        let mut new =
            Comparison::new(trial, self.mode, Ok(Results { values: Table::from_rows(&types(results), &rows), traps }));
        new.judgement.tally = self.judgement.tally;
        new
    }

    /// The rows that are wrong. Without results, that is the one that the judgement names.
    pub fn wrong_rows(&self, trial: &Trial) -> Vec<usize> {
        let rows = self.results.iter().flat_map(|results| trial.wrong_rows(results));
        rows.chain([self.judgement.row]).sorted().dedup().collect()
    }

    /// The verdict.
    pub fn verdict(&self) -> Verdict {
        self.judgement.verdict
    }

    /// What the compiler said, if there are no results.
    pub fn message(&self) -> Option<String> {
        self.actual.as_ref().err().filter(|failure| **failure != Failure::RefusedTwin).map(Failure::to_string)
    }

    /// What tells one crash or refusal from another. A wrong result has none, and nor has a silent end.
    pub fn signature(&self) -> Option<String> {
        self.message().filter(|_| !self.is_silent).map(|message| signature(&message))
    }

    /// The signature, unless it says only that there was a hang. Faults of every kind can do that.
    pub fn telling_signature(&self) -> Option<String> {
        self.signature().filter(|signature| !is_silent(signature))
    }

    /// Whether both may be the same fault. What is inaccurate in one op can be plainly wrong after the next.
    pub fn fails_like(&self, other: &Comparison) -> bool {
        let kind = |verdict| if verdict == Verdict::Inaccurate { Verdict::Mismatch } else { verdict };
        kind(self.verdict()) == kind(other.verdict())
            && self.signature() == other.signature()
            && self.is_old == other.is_old
    }

    /// One row of this failure, as known issues see it.
    pub fn observe<'a>(&self, trial: &'a Trial, row: usize) -> Observation<'a> {
        let actual = self.results.as_ref().map_or_else(|| self.actual.clone(), |results| Ok(results.outcome(row)));
        Observation::new(self.verdict(), trial, row, actual.map_err(|failure| failure.to_string()))
    }

    fn wrong_elements(&self, trial: &Trial) -> Option<WrongElements> {
        let actual =
            self.actual.as_ref().ok().filter(|_| self.verdict().is_finding() && has_tensors(&trial.program))?;
        let row = self.judgement.row;
        WrongElements::new(&trial.wrong_elements(row, actual)?, &trial.expected.outcome(row), actual)
    }

    /// The comparison as a report shows it.
    pub fn evidence(&self, target: &dyn Target, trial: &Trial) -> Evidence {
        let row = self.judgement.row;
        let difference =
            self.actual.as_ref().ok().filter(|_| self.verdict() >= Verdict::Legal).map(|actual| Difference {
                input: Shown::row(&trial.inputs, row),
                expected: Shown::outcome(&trial.expected.outcome(row)),
                allowed: trial.describe_allowed(row),
                actual: Shown::outcome(actual),
            });
        Evidence {
            mode: self.verdict().is_finding().then(|| target.modes().swap_remove(self.mode)),
            message: self.message(),
            old: self.is_old,
            noise_ratio: self.judgement.tally.sharpness.noise_ratio,
            wrong: self.wrong_elements(trial),
            difference,
            ..Evidence::default()
        }
    }
}

fn verdict_of(failure: &Failure) -> Verdict {
    match failure {
        Failure::Unsupported(_) => Verdict::Unsupported,
        Failure::Rejected(_) => Verdict::Rejected,
        Failure::RefusedTwin => Verdict::Agree,
        Failure::AcceptedTwin(_) => Verdict::Accepted,
        Failure::Crash(_) | Failure::Panic(_) => Verdict::Crash,
        Failure::Timeout => Verdict::Timeout,
    }
}

/// A mode for a generated program. The other modes of a tensor compiler only ask for a refusal, so they are rare.
pub fn random_mode(target: &dyn Target, random: usize) -> usize {
    let is_plain = target.compiler().takes_tensors() && !(random / 2).is_multiple_of(16);
    if is_plain { 0 } else { random % target.modes().len() }
}

/// Runs each trial in the mode beside it, all in one batch. Only tensor programs are measured.
pub fn compare(
    sessions: &mut Sessions,
    target: &dyn Target,
    runs: &[(&Trial, usize)],
) -> anyhow::Result<Vec<Comparison>> {
    compare_measuring(sessions, target, runs, |trial| has_tensors(&trial.program))
}

/// The same, with [measures](Comparison::measures) of the trials that are asked for.
pub fn compare_measuring(
    sessions: &mut Sessions,
    target: &dyn Target,
    runs: &[(&Trial, usize)],
    is_measured: fn(&Trial) -> bool,
) -> anyhow::Result<Vec<Comparison>> {
    let jobs: Vec<_> =
        runs.iter().map(|&(trial, mode)| Job { program: &trial.program, inputs: &trial.inputs, mode }).collect();
    let executions = sessions.run(target, &jobs)?;
    let judge = |(&(trial, mode), execution): (&(&Trial, usize), _)| {
        let own = under_contract_of(target, mode, trial);
        Comparison::measured_if(own.as_ref().unwrap_or(trial), mode, execution, is_measured(trial))
    };
    let mut comparisons: Vec<_> = runs.iter().zip(executions).map(judge).collect();
    if let Some(baseline) = sessions.baseline(target) {
        let failed = comparisons.iter().positions(|it| it.verdict().is_finding()).collect_vec();
        let executions = sessions.run(&*baseline.target, &failed.iter().map(|&at| jobs[at]).collect_vec())?;
        for (at, execution) in failed.into_iter().zip(executions) {
            let (trial, mode) = runs[at];
            let own = under_contract_of(target, mode, trial);
            comparisons[at] =
                comparisons[at].clone().against(own.as_ref().unwrap_or(trial), &judge((&runs[at], execution)));
        }
    }
    Ok(comparisons)
}

/// A trial that targets share, under the contract of one of them in one mode, unless it has that already.
pub fn under_contract_of(target: &dyn Target, mode: usize, trial: &Trial) -> Option<Trial> {
    let contract = target.contract(mode);
    (contract.name != trial.contract().name).then(|| trial.under(contract))
}

/// Runs the trials that known issues ask for, in one mode. Without one it gives the worst results of any.
pub fn runner(
    sessions: &mut Sessions,
    target: &dyn Target,
    mode: Option<usize>,
) -> impl FnMut(&Trial) -> anyhow::Result<Result<Results, String>> {
    move |trial| {
        let modes = mode.map_or(0..target.modes().len(), |mode| mode..mode + 1);
        let jobs = modes.map(|mode| Job { program: &trial.program, inputs: &trial.inputs, mode }).collect_vec();
        let executions = sessions.run(target, &jobs)?.into_iter().rev();
        let worst =
            executions.max_by_key(|execution| execution.as_ref().ok().map(|results| trial.judge(results).verdict));
        Ok(worst.expect("there is at least one mode").map_err(|failure| failure.to_string()))
    }
}

/// Runs trials in every mode. Gives the first comparison with the worst verdict, with the counts of all, and its trial.
pub fn compare_thoroughly<'a>(
    sessions: &mut Sessions,
    target: &dyn Target,
    trials: &'a [Trial],
) -> anyhow::Result<(&'a Trial, Comparison)> {
    let modes = target.modes().len();
    let runs: Vec<_> = trials.iter().flat_map(|trial| (0..modes).map(move |mode| (trial, mode))).collect();
    Ok(worst(runs.iter().map(|&(trial, _)| trial).zip(compare(sessions, target, &runs)?)))
}

/// The first of some comparisons that has the worst verdict, with the counts of all.
pub fn worst<'a>(all: impl IntoIterator<Item = (&'a Trial, Comparison)>) -> (&'a Trial, Comparison) {
    let worst = all.into_iter().reduce(|first, second| {
        // That an ill-typed twin is refused says nothing about the program itself.
        let rank = |it: &Comparison| {
            (it.actual != Err(Failure::RefusedTwin), it.verdict().is_finding() && !it.is_old, it.verdict())
        };
        let (mut worse, better) = if rank(&second.1) > rank(&first.1) { (second, first) } else { (first, second) };
        worse.1.judgement.tally += better.1.judgement.tally;
        worse.1.judgement.liberties |= better.1.judgement.liberties;
        worse
    });
    worst.expect("there is at least one trial and one mode")
}

/// The [`worst`], and after it each other way in which they fail. All have the counts of all.
pub fn worst_first(all: Vec<(&Trial, Comparison)>) -> Vec<(&Trial, Comparison)> {
    let failures = all.iter().filter(|(_, comparison)| comparison.verdict().is_finding()).cloned().collect_vec();
    let mut distinct = vec![worst(all)];
    for (trial, mut comparison) in failures {
        let is_same = |(other, theirs): &(&Trial, Comparison)| {
            std::ptr::eq(*other, trial) && theirs.fails_like(&comparison) && theirs.results == comparison.results
        };
        if !distinct.iter().any(is_same) {
            comparison.judgement.tally = distinct[0].1.judgement.tally;
            distinct.push((trial, comparison));
        }
    }
    distinct
}
