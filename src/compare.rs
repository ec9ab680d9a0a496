//! Runs trials on a target and judges what comes back.

use lockstep_interp::{Judgement, Liberties, Tally, Trial, Verdict};
use lockstep_ir::Outcome;
use lockstep_reports::{Difference, Evidence, Shown, signature};
use lockstep_targets::{Execution, Failure, Job, Sessions, Target};

/// What one target did with one trial, in one mode.
#[derive(Clone, Debug)]
pub struct Comparison {
    /// The verdict, and the counts behind it.
    pub judgement: Judgement,
    /// A position in the target's modes.
    pub mode: usize,
    /// The outcome on the judgement's row, or why there is none.
    pub actual: Result<Outcome, Failure>,
}

impl Comparison {
    fn new(trial: &Trial, mode: usize, execution: Execution) -> Comparison {
        let judgement = match &execution {
            Ok(results) => trial.judge(results),
            Err(failure) => Judgement {
                verdict: verdict_of(failure),
                row: 0,
                tally: Tally::default(),
                liberties: Liberties::default(),
            },
        };
        Comparison { mode, actual: execution.map(|results| results.outcome(judgement.row)), judgement }
    }

    /// The verdict.
    pub fn verdict(&self) -> Verdict {
        self.judgement.verdict
    }

    /// What the compiler said, if there are no results.
    pub fn message(&self) -> Option<String> {
        self.actual.as_ref().err().filter(|failure| **failure != Failure::RefusedTwin).map(Failure::to_string)
    }

    /// What tells one crash or refusal from another. A wrong result has none.
    pub fn signature(&self) -> Option<String> {
        self.message().map(|message| signature(&message))
    }

    /// Whether both may be the same fault. What is inaccurate in one op can be plainly wrong after the next.
    pub fn fails_like(&self, other: &Comparison) -> bool {
        let kind = |verdict| if verdict == Verdict::Inaccurate { Verdict::Mismatch } else { verdict };
        kind(self.verdict()) == kind(other.verdict()) && self.signature() == other.signature()
    }

    /// The comparison as a report shows it.
    pub fn evidence(&self, target: &dyn Target, trial: &Trial) -> Evidence {
        let row = self.judgement.row;
        let difference =
            self.actual.as_ref().ok().filter(|_| self.verdict() >= Verdict::Legal).map(|actual| Difference {
                input: Shown::values(&trial.inputs.row(row)),
                expected: Shown::outcome(&trial.expected.outcome(row)),
                allowed: trial.describe_allowed(row),
                actual: Shown::outcome(actual),
            });
        Evidence {
            mode: self.verdict().is_finding().then(|| target.modes().swap_remove(self.mode)),
            message: self.message(),
            difference,
        }
    }
}

fn verdict_of(failure: &Failure) -> Verdict {
    match failure {
        Failure::Unsupported(_) => Verdict::Unsupported,
        Failure::Rejected(_) => Verdict::Rejected,
        Failure::RefusedTwin => Verdict::Agree,
        Failure::AcceptedTwin(_) => Verdict::Accepted,
        Failure::Crash(_) => Verdict::Crash,
        Failure::Timeout => Verdict::Timeout,
    }
}

/// Runs each trial in the mode beside it, all in one batch.
pub fn compare(
    sessions: &mut Sessions,
    target: &dyn Target,
    runs: &[(&Trial, usize)],
) -> anyhow::Result<Vec<Comparison>> {
    let jobs: Vec<_> =
        runs.iter().map(|&(trial, mode)| Job { program: &trial.program, inputs: &trial.inputs, mode }).collect();
    let executions = sessions.run(target, &jobs)?;
    Ok(runs.iter().zip(executions).map(|(&(trial, mode), execution)| Comparison::new(trial, mode, execution)).collect())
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
        let (mut worse, better) =
            if second.1.verdict() > first.1.verdict() { (second, first) } else { (first, second) };
        worse.1.judgement.tally += better.1.judgement.tally;
        worse.1.judgement.liberties |= better.1.judgement.liberties;
        worse
    });
    worst.expect("there is at least one trial and one mode")
}

/// A target's reproducer as a report keeps it.
pub fn stored(reproducer: lockstep_targets::Reproducer) -> lockstep_reports::Reproducer {
    let lockstep_targets::Reproducer { file_name, command, text } = reproducer;
    lockstep_reports::Reproducer { file_name, command, text }
}
