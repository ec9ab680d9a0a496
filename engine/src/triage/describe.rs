//! All that is found out about one reduced failure.

use super::{Class, Reduced, unless_stopped};
use crate::compare::{Comparison, compare, compare_thoroughly, runner};
use crate::known::{KnownIssues, Lesson};
use crate::records::{Evidence, Finding, RUN_FORMAT, Rank, Rate};
use itertools::Itertools;
use lockstep_generate::reduce::cause;
use lockstep_interp::{MAX_STEPS, Ops};
use lockstep_ir::{Call, Case};
use lockstep_judge::{Trial, Verdict};
use lockstep_targets::catalog::Entry;
use lockstep_targets::{Blame, Failure, Job, Sessions, Target, TargetName, stop};

/// How many more times a case is run when it does not fail again at once.
const RERUNS: u32 = 8;

/// A failure on its way to being a finding.
pub struct Candidate<'a> {
    entry: &'a Entry,
    trial: Trial,
    comparison: &'a Comparison,
    /// Its known issue's ID, or else its signature, or else the ops that it needs.
    pub key: String,
    class: Class,
}

/// The labels of the targets that fail in the same way, and of those that get it right.
struct Spread {
    failing: Vec<TargetName>,
    agreeing: Vec<TargetName>,
}

impl<'a> Candidate<'a> {
    /// Blame takes time, so it is not asked for again where `is_new` says that a key is a new finding's.
    pub fn new(
        entry: &'a Entry,
        reduced: &'a Reduced,
        known: &KnownIssues,
        is_new: impl Fn(&str) -> bool,
    ) -> anyhow::Result<Candidate<'a>> {
        let Reduced { sample, comparison, class } = reduced;
        let target = &*entry.target;
        let trial =
            Trial::new(sample.program.clone(), sample.inputs.clone(), target.contract(comparison.mode), MAX_STEPS)?;
        let key = format!("{} {} {}", target.compiler().name, comparison.verdict(), reduced.cause());
        let mut candidate = Candidate { entry, trial, comparison, key, class: class.clone() };
        if !candidate.is_known() && *class != Class::Old && !is_new(&candidate.key) {
            let mut is_stopped = false;
            let blamed = || {
                let blame = candidate.blame();
                is_stopped = blame.is_none() && stop::check().is_err();
                blame.map(|blame| blame.rules).unwrap_or_default()
            };
            let issue = known.find_by_rule(target.name(), &target.version(), comparison.verdict(), blamed);
            if is_stopped {
                candidate.class = Class::Undecided;
            }
            candidate.class = issue.map_or(candidate.class, |issue| Class::Known(issue.id.clone()));
        }
        match &candidate.class {
            Class::Known(id) => candidate.key = id.clone(),
            Class::Old => candidate.key.insert_str(0, "old "),
            Class::Undecided => candidate.key.insert_str(0, "undecided "),
            Class::New(_) => {}
        }
        Ok(candidate)
    }

    pub fn is_known(&self) -> bool {
        matches!(self.class, Class::Known(_))
    }

    pub fn target(&self) -> &TargetName {
        &self.entry.label
    }

    /// Whether the key alone names the cause.
    pub fn is_conclusive(&self) -> bool {
        self.is_known() || self.comparison.telling_signature().is_some()
    }

    /// Runs a new failure again, alone and in new processes, which nothing that ran before can have harmed. It has a rate
    /// only if it then goes right.
    pub fn rate(&self, sessions: &Sessions) -> anyhow::Result<Option<Rate>> {
        let mut fresh = sessions.fresh();
        let run = (&self.trial, self.comparison.mode);
        let mut failures = |times: u32| -> anyhow::Result<u32> {
            let again = compare(&mut fresh, &*self.entry.target, &vec![run; times as usize])?;
            Ok(again.iter().filter(|it| it.fails_like(self.comparison)).count() as u32)
        };
        let mut measure = || match failures(1)? {
            0 => Ok(Some(Rate { failed: 1 + failures(RERUNS)?, runs: 2 + RERUNS })),
            _ => Ok(None),
        };
        match self.class {
            // A wrong value is a finding at any rate.
            Class::New(_) if self.comparison.actual.is_ok() => unless_stopped(measure()).map(Option::flatten),
            Class::New(_) => measure(),
            _ => Ok(None),
        }
    }

    fn lesson(&self, sessions: &mut Sessions) -> anyhow::Result<Option<Lesson>> {
        let (Class::New(_), Ok(actual)) = (&self.class, &self.comparison.actual) else { return Ok(None) };
        let mut runner = runner(sessions, &*self.entry.target, Some(self.comparison.mode));
        unless_stopped(Lesson::learn(&self.trial, self.comparison.judgement.row, actual, &mut runner))
    }

    fn job(&self) -> Job<'_> {
        Job { program: &self.trial.program, inputs: &self.trial.inputs, mode: self.comparison.mode }
    }

    fn blame(&self) -> Option<Blame> {
        let blamer = self.entry.target.blamer()?;
        let search = || blamer.blame(self.job(), &self.trial.expected.outcome(0), &self.comparison.actual);
        if self.comparison.verdict() == Verdict::Timeout { stop::hastily(search).0 } else { search() }
    }

    /// The finding, after trying it on the `others`. One that has a `rate` is not tried, since it may pass by chance.
    pub fn describe(
        &self,
        sessions: &mut Sessions,
        others: &[Entry],
        rate: Option<Rate>,
        known: &KnownIssues,
    ) -> anyhow::Result<Finding> {
        let Candidate { entry, trial, comparison, .. } = self;
        let target = &*entry.target;
        let verdict = comparison.verdict();
        let flaky = rate.is_some();
        let Spread { failing, agreeing } =
            self.spread(sessions, if flaky || comparison.is_old { &[] } else { others })?;
        let unlike = if let Class::New(reasons) = &self.class { reasons.clone() } else { Vec::new() };
        let expected = trial.expected.outcome(0);
        let compiler_version = target.version();
        let fails_to_compile = matches!(comparison.actual, Err(Failure::Rejected(_) | Failure::Panic(_)));
        let mut reproducer = target.reproducer(self.job(), Some(&expected).filter(|_| !fails_to_compile));
        let call = |row| Call { inputs: trial.inputs.row(row), expect: Some(trial.expected.outcome(row)), line: 0 };
        let case = Case {
            comments: vec![format!("Found on {}, version {compiler_version}: {verdict}.", target.name())],
            targets: vec![target.name().into()],
            calls: (0..trial.inputs.rows).map(call).collect(),
            program: trial.program.clone(),
            ..Case::default()
        };
        // Blame takes many compilations, and a known issue has its cause.
        let is_quick = target.blamer().is_some_and(|blamer| blamer.is_quick());
        let blames_known = || target.blamer().is_some_and(|blamer| blamer.blames_known_issues());
        // A search would blame whatever it had left out when a flaky failure went right.
        let is_blamed = !flaky && (is_quick || !comparison.is_old && (!self.is_known() || blames_known()));
        let blame = is_blamed.then(|| self.blame()).flatten();
        if let (Some(blamer), Some(blame), Some(reproducer)) = (target.blamer(), &blame, &mut reproducer) {
            blamer.annotate(blame, reproducer);
        }
        let needs_cure = is_blamed && !self.is_known() && blame.as_ref().is_none_or(|it| it.rules.is_empty());
        let cured_without = target.blamer().filter(|_| needs_cure).and_then(|blamer| blamer.cure(self.job()));
        Ok(Finding {
            version: RUN_FORMAT,
            id: self.id(&failing[0], known) + if flaky { "-flaky" } else { "" },
            verdict,
            rank: Some(Rank::of(verdict, &trial.program, &trial.inputs)),
            releases: None,
            known: self.is_known(),
            flaky,
            undecided: self.class == Class::Undecided,
            blame,
            cured_without,
            target: entry.label.clone(),
            compiler_version,
            evidence: Evidence { rate, unlike, ..comparison.evidence(target, trial) },
            failing,
            agreeing,
            cause: cause(&trial.program).into_iter().map(String::from).collect(),
            ops: trial.program.size(),
            occurrences: 1,
            case: case.to_mlir(&Ops),
            variations: Vec::new(),
            lesson: self.lesson(sessions)?,
            reproducer,
        })
    }

    /// Nothing in it depends on the seed, the machine or the compiler's version.
    fn id(&self, first_failing: &TargetName, known: &KnownIssues) -> String {
        if self.is_known() {
            return self.key.clone();
        }
        let architecture = if self.is_conclusive() { "" } else { first_failing.arch() };
        let compiler = self.entry.target.compiler().name;
        let verdict = self.comparison.verdict();
        // An accepted finding keeps its ID, so one with the same ops that its entry does not cover needs another.
        let ids = (0..).map(|turn| format!("{} {architecture}{}", self.key, "'".repeat(turn)));
        let mut ids = ids.map(|key| Finding::id_for(compiler, verdict, &key));
        ids.find(|id| known.issues.iter().all(|issue| issue.id != *id)).expect("a list of known issues is finite")
    }

    /// The worst of another target's modes. Where each costs a build, only the failure's own is tried, if the target has it.
    fn try_on(&self, sessions: &mut Sessions, other: &dyn Target) -> anyhow::Result<Option<Comparison>> {
        if !other.builds_each_mode() {
            return Ok(Some(compare_thoroughly(sessions, other, std::slice::from_ref(&self.trial))?.1));
        }
        let own = &self.entry.target.modes()[self.comparison.mode];
        let Some(mode) = other.modes().iter().position(|it| it == own) else { return Ok(None) };
        Ok(compare(sessions, other, &[(&self.trial, mode)])?.pop())
    }

    /// Tries it on the other targets of its compiler.
    fn spread(&self, sessions: &mut Sessions, others: &[Entry]) -> anyhow::Result<Spread> {
        let mut failing = Vec::new();
        let mut agreeing = Vec::new();
        let compiler = self.entry.target.compiler().name;
        let is_hang = self.comparison.verdict() == Verdict::Timeout;
        for other in others.iter().filter(|other| other.target.compiler().name == compiler && !is_hang) {
            if other.label == self.entry.label {
                failing.push(other.label.clone());
                continue;
            }
            let Some(tried) = unless_stopped(self.try_on(sessions, &*other.target))? else { break };
            let Some(theirs) = tried else { continue };
            let is_right = matches!(theirs.verdict(), Verdict::Agree | Verdict::Legal);
            if theirs.fails_like(self.comparison) {
                failing.push(other.label.clone());
            } else if is_right && theirs.judgement.tally.checks() > 0 {
                agreeing.push(other.label.clone());
            }
        }
        Ok(Spread { failing: failing.into_iter().chain([self.entry.label.clone()]).unique().collect(), agreeing })
    }
}
