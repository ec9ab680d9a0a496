//! All that is found out about one reduced failure.

use crate::compare::{Comparison, compare, compare_thoroughly};
use crate::rules::blame;
use crate::triage::Reduced;
use itertools::Itertools;
use lockstep_generate::reduce::cause;
use lockstep_interp::{MAX_STEPS, Ops, Trial, Verdict};
use lockstep_ir::{Call, Case};
use lockstep_reports::{Blame, Finding, KnownIssues, RUN_FORMAT, Symptom};
use lockstep_targets::catalog::Entry;
use lockstep_targets::{Job, Sessions};

/// A failure on its way into the ledger.
pub struct Suspect<'a> {
    entry: &'a Entry,
    trial: Trial,
    comparison: &'a Comparison,
    /// Its known issue's ID, or else its signature, or else the ops that it needs.
    pub key: String,
    pub is_known: bool,
}

impl<'a> Suspect<'a> {
    /// Blame takes time, so it is not asked for again where `is_new` says that a key is a new finding's.
    pub fn new(
        entry: &'a Entry,
        reduced: &'a Reduced,
        known: &KnownIssues,
        is_new: impl Fn(&str) -> bool,
    ) -> anyhow::Result<Suspect<'a>> {
        let (Reduced { sample, comparison }, target) = (reduced, &*entry.target);
        let trial = Trial::new(sample.program.clone(), sample.inputs.clone(), target.compiler().contract, MAX_STEPS)?;
        let detail = comparison.signature().unwrap_or_else(|| cause(&sample.program).join(" "));
        let key = format!("{} {} {detail}", target.compiler().name, comparison.verdict());
        let suspect = Suspect { entry, trial, comparison, key, is_known: false };
        let blamed =
            || (!is_new(&suspect.key)).then(|| suspect.blame()).flatten().map(|blame| blame.rules).unwrap_or_default();
        let find = |symptom: &Symptom| known.find(symptom).or_else(|| known.find_by_rule(symptom, blamed));
        Ok(match comparison.with_symptom(target, &suspect.trial, find) {
            Some(issue) => Suspect { key: issue.id.clone(), is_known: true, ..suspect },
            None => suspect,
        })
    }

    /// Whether the key alone names the cause.
    pub fn is_conclusive(&self) -> bool {
        self.is_known || self.comparison.message().is_some()
    }

    /// Runs it once more, alone and in new processes, which nothing that ran before can have harmed.
    pub fn fails_again(&self, sessions: &Sessions) -> anyhow::Result<bool> {
        let again = compare(&mut sessions.fresh(), &*self.entry.target, &[(&self.trial, self.comparison.mode)])?;
        Ok(again[0].fails_like(self.comparison))
    }

    fn job(&self) -> Job<'_> {
        Job { program: &self.trial.program, inputs: &self.trial.inputs, mode: self.comparison.mode }
    }

    fn blame(&self) -> Option<Blame> {
        blame::of_finding(self.entry, self.job(), &self.trial.expected.outcome(0), &self.comparison.actual)
            .or_else(|| crate::ml::blame::of_finding(self.entry, self.job(), &self.comparison.actual))
    }

    /// The finding, after trying it on the `others`. One that is flaky has none to be tried on.
    pub fn describe(
        &self,
        sessions: &mut Sessions,
        others: Option<&[Entry]>,
        known: &KnownIssues,
    ) -> anyhow::Result<Finding> {
        let Suspect { entry, trial, comparison, .. } = self;
        let (target, verdict, flaky) = (&*entry.target, comparison.verdict(), others.is_none());
        let (failing, agreeing) = self.split(sessions, others.unwrap_or_default())?;
        let (expected, compiler_version) = (trial.expected.outcome(0), target.version());
        let fails_to_compile =
            verdict == Verdict::Rejected || comparison.message().is_some_and(|message| message.starts_with("panic"));
        let reproducer = target.reproducer(self.job(), Some(&expected).filter(|_| !fails_to_compile));
        let call = |row| Call { inputs: trial.inputs.row(row), expect: Some(trial.expected.outcome(row)), line: 0 };
        let case = Case {
            comments: vec![format!("Found on {}, version {compiler_version}: {verdict}.", target.name())],
            targets: vec![target.name().into()],
            calls: (0..trial.inputs.rows).map(call).collect(),
            program: trial.program.clone(),
        };
        Ok(Finding {
            version: RUN_FORMAT,
            id: self.id(&failing[0], known) + if flaky { "-flaky" } else { "" },
            verdict,
            known: self.is_known,
            flaky,
            blame: self.blame(),
            target: entry.label.clone(),
            compiler_version,
            evidence: comparison.evidence(target, trial),
            failing,
            agreeing,
            cause: cause(&trial.program).into_iter().map(String::from).collect(),
            ops: trial.program.size(),
            occurrences: 1,
            case: case.to_mlir(&Ops),
            variations: Vec::new(),
            reproducer: reproducer.map(crate::compare::stored),
        })
    }

    /// Nothing in it depends on the seed, the machine or the compiler's version.
    fn id(&self, first_failing: &str, known: &KnownIssues) -> String {
        if self.is_known {
            return self.key.clone();
        }
        let architecture = if self.is_conclusive() { "" } else { first_failing.split('/').nth(1).unwrap_or_default() };
        let (compiler, verdict) = (self.entry.target.compiler().name, self.comparison.verdict());
        // An accepted finding keeps its ID, so one with the same ops that its entry does not cover needs another.
        let ids = (0..).map(|turn| format!("{} {architecture}{}", self.key, "'".repeat(turn)));
        let mut ids = ids.map(|key| Finding::id_for(compiler, verdict, &key));
        ids.find(|id| known.issues.iter().all(|issue| issue.id != *id)).expect("a list of known issues is finite")
    }

    /// The labels of the targets that fail in the same way, and of those that get it right.
    fn split(&self, sessions: &mut Sessions, others: &[Entry]) -> anyhow::Result<(Vec<String>, Vec<String>)> {
        let (mut failing, mut agreeing, compiler) = (Vec::new(), Vec::new(), self.entry.target.compiler().name);
        let is_hang = self.comparison.verdict() == Verdict::Timeout;
        for other in others.iter().filter(|other| other.target.compiler().name == compiler && !is_hang) {
            let theirs = match other.label == self.entry.label {
                true => self.comparison.clone(),
                false => compare_thoroughly(sessions, &*other.target, std::slice::from_ref(&self.trial))?.1,
            };
            let is_right = matches!(theirs.verdict(), Verdict::Agree | Verdict::Legal);
            if theirs.fails_like(self.comparison) {
                failing.push(other.label.clone());
            } else if is_right && theirs.judgement.tally.checks() > 0 {
                agreeing.push(other.label.clone());
            }
        }
        Ok((failing.into_iter().chain([self.entry.label.clone()]).unique().collect(), agreeing))
    }
}
