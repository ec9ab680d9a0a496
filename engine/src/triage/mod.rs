//! From failures to findings: choose which to reduce, reduce them, match them to known issues, and deduplicate.

mod choose;
mod describe;
mod findings;
mod reduce;
mod same_cause;
mod shrink;

use crate::compare::Comparison;
use crate::known::KnownIssues;
pub(crate) use choose::{Claims, Step, Triage};
pub use choose::{Failure, Policy, Triaged};
pub(crate) use describe::Candidate;
pub use findings::Findings;
use itertools::Itertools;
use lockstep_generate::Sample;
use lockstep_generate::reduce::cause;
use lockstep_judge::Trial;
use lockstep_targets::stop;

/// A failure at its smallest.
#[derive(Clone, Debug)]
pub struct Reduced {
    /// The program, and the one row on which it fails, or a row for each of its replicas.
    pub sample: Sample,
    /// How it fails.
    pub comparison: Comparison,
    /// What the known issues say of it.
    pub class: Class,
}

/// Whether a failure is a known one, by its trigger and its symptom. Blame may yet match it to a known rule.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Class {
    /// No issue explains it. Each sentence says why one with the same ops does not.
    New(Vec<String>),
    /// The issue with this ID explains it.
    Known(String),
    /// No issue explains it, but the baseline does not get it right either.
    Old,
    /// The work was stopped while it could still have been a known issue.
    Undecided,
}

impl Reduced {
    /// Whether it is none of the known issues, unless blame makes it one.
    pub fn is_new(&self) -> bool {
        matches!(self.class, Class::New(_))
    }

    /// What stands for its cause: its signature, or else the ops that it needs.
    pub fn cause(&self) -> String {
        self.comparison.telling_signature().unwrap_or_else(|| cause(&self.sample.program).join(" "))
    }
}

/// What tells a crash or a refusal from others before it is reduced: its signature, and the known issues that it may be.
fn crash_key((trial, comparison): (&Trial, &Comparison), known: &KnownIssues) -> Option<String> {
    let signature = comparison.signature()?;
    let rows = (0..trial.inputs.rows).map(|row| comparison.observe(trial, row)).collect_vec();
    let suspects = known.suspects(&rows).into_iter().sorted();
    Some(comparison.is_old.then_some("old").into_iter().chain([signature.as_str()]).chain(suspects).join(" "))
}

/// `None` in place of the error of work that was cut short.
fn unless_stopped<T>(result: anyhow::Result<T>) -> anyhow::Result<Option<T>> {
    stop::attempt(None, || result)
}

#[cfg(test)]
mod tests {
    use super::*;
    use lockstep_targets::Failure;

    #[test]
    fn hangs_are_told_apart_by_their_ops_and_crashes_by_what_they_say() {
        let cause = |op: &str, failure: &Failure| {
            let text =
                format!("// INPUT: 1 : i8\nfunc.func @main(%x: i8) -> i8 {{ %r = {op} %x, %x : i8 return %r : i8 }}");
            let case = lockstep_interp::parse(&text).remove(0).unwrap();
            let sample = Sample { inputs: case.inputs(), program: case.program };
            let contract = &lockstep_interp::contract::WASM;
            let trial = Trial::new(sample.program.clone(), sample.inputs.clone(), contract, 100).unwrap();
            let comparison = Comparison::new(&trial, 0, Err(failure.clone()));
            Reduced { sample, comparison, class: Class::New(Vec::new()) }.cause()
        };
        let are_alike = |failure| cause("arith.muli", &failure) == cause("arith.remui", &failure);
        assert_eq!([Failure::Timeout, Failure::Panic("no register left".into())].map(are_alike), [false, true]);
    }
}
