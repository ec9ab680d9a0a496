//! Turns reduced failures into findings, one for each cause.

use crate::compare::{Comparison, compare_thoroughly};
use crate::triage::Reduced;
use itertools::Itertools;
use lockstep_generate::reduce::cause;
use lockstep_interp::{MAX_STEPS, Ops, Trial, Verdict};
use lockstep_ir::{Call, Case};
use lockstep_reports::{Finding, KnownIssues, RUN_FORMAT, Reproducer, Symptom};
use lockstep_targets::catalog::Entry;
use lockstep_targets::{Job, Sessions};
use std::collections::HashMap;

/// The findings so far.
pub struct Ledger<'a> {
    known: &'a KnownIssues,
    /// In the order found.
    pub findings: Vec<Finding>,
    /// The findings that are filed under a known issue's ID, a message's signature, or the ops that they need.
    keys: HashMap<String, Vec<usize>>,
}

/// Where a failure was filed.
#[derive(Clone, Copy, Debug)]
pub struct Filed {
    /// A position in the findings.
    pub index: usize,
    /// Whether the failure began that finding.
    pub is_first: bool,
}

impl<'a> Ledger<'a> {
    /// An empty ledger, which marks what is on this list as known.
    pub fn new(known: &'a KnownIssues) -> Ledger<'a> {
        Ledger { known, findings: Vec::new(), keys: HashMap::new() }
    }

    /// Files a failure that `entry` showed. The first of its kind is also run on the `others` of the same compiler.
    ///
    /// Wrong results that need the same ops are one finding only if some target shows both, because two back ends can
    /// each get an op wrong in their own way.
    pub fn file(
        &mut self,
        sessions: &mut Sessions,
        entry: &Entry,
        reduced: &Reduced,
        others: &[Entry],
    ) -> anyhow::Result<Filed> {
        let (Reduced { sample, comparison }, compiler) = (reduced, entry.target.compiler().name);
        let (verdict, message, version) = (comparison.verdict(), comparison.message(), entry.target.version());
        let trial =
            Trial::new(sample.program.clone(), sample.inputs.clone(), entry.target.compiler().contract, MAX_STEPS)?;
        let values = &format!("{} => {}", sample.inputs.row(0).iter().format(", "), trial.expected.outcome(0));
        let (target, program) = (entry.target.name(), &sample.program);
        let symptom = Symptom { target, version: &version, verdict, message: message.as_deref(), program, values };
        let issue = self.known.find(&symptom);
        let detail = comparison.signature().unwrap_or_else(|| cause(&sample.program).join(" "));
        let key = issue.map_or_else(|| format!("{compiler} {verdict} {detail}"), |issue| issue.id.clone());
        let is_whole_story = issue.is_some() || message.is_some();
        let filed_alike = |ledger: &Ledger, failing: &[String]| {
            let overlaps = |&index: &usize| {
                is_whole_story || ledger.findings[index].failing.iter().any(|target| failing.contains(target))
            };
            ledger.keys.get(&key)?.iter().copied().find(overlaps)
        };
        if let Some(index) = filed_alike(self, std::slice::from_ref(&entry.label)) {
            return Ok(self.repeat(index, entry));
        }
        let mut finding = describe(sessions, entry, &trial, comparison, others)?;
        let same_cause = filed_alike(self, &finding.failing)
            .or_else(|| self.findings.iter().position(|other| !is_whole_story && is_variation(&finding, other)));
        let architecture = if is_whole_story { "" } else { finding.failing[0].split('/').nth(1).unwrap_or_default() };
        finding.id = issue.map_or_else(
            || Finding::id_for(compiler, verdict, &format!("{key} {architecture}")),
            |issue| issue.id.clone(),
        );
        finding.known = issue.is_some();
        let earlier = same_cause.or_else(|| self.findings.iter().position(|other| other.id == finding.id));
        self.keys.entry(key).or_default().push(earlier.unwrap_or(self.findings.len()));
        Ok(match earlier {
            Some(index) => self.repeat(index, entry),
            None => {
                self.findings.push(finding);
                Filed { index: self.findings.len() - 1, is_first: true }
            }
        })
    }

    /// Counts one more occurrence of a finding.
    pub fn repeat(&mut self, index: usize, entry: &Entry) -> Filed {
        let finding = &mut self.findings[index];
        finding.occurrences += 1;
        if !finding.failing.contains(&entry.label) {
            finding.failing.push(entry.label.clone());
        }
        Filed { index, is_first: false }
    }
}

/// Whether two wrong results differ only in ops that set the scene: one needs all that the other does, and they split
/// the targets in the same way.
fn is_variation(new: &Finding, old: &Finding) -> bool {
    let includes = |all: &[String], some: &[String]| some.iter().all(|item| all.contains(item));
    let meets = |one: &[String], other: &[String]| one.iter().any(|target| other.contains(target));
    let contradicts = meets(&new.failing, &old.agreeing) || meets(&new.agreeing, &old.failing);
    let splits_alike = meets(&new.failing, &old.failing) && meets(&new.agreeing, &old.agreeing) && !contradicts;
    !old.known
        && old.verdict == new.verdict
        && splits_alike
        && (includes(&new.cause, &old.cause) || includes(&old.cause, &new.cause))
}

/// The finding for one failure, as yet without an ID.
fn describe(
    sessions: &mut Sessions,
    entry: &Entry,
    trial: &Trial,
    comparison: &Comparison,
    others: &[Entry],
) -> anyhow::Result<Finding> {
    let (target, verdict) = (&*entry.target, comparison.verdict());
    let (Trial { program, inputs, .. }, trials) = (trial, std::slice::from_ref(trial));
    let (mut failing, mut agreeing) = (Vec::new(), Vec::new());
    for other in others
        .iter()
        .filter(|other| other.target.compiler().name == target.compiler().name && verdict != Verdict::Timeout)
    {
        let is_own = other.label == entry.label;
        let theirs = if is_own { comparison.clone() } else { compare_thoroughly(sessions, &*other.target, trials)?.1 };
        if theirs.fails_like(comparison) {
            failing.push(other.label.clone());
        } else if matches!(theirs.verdict(), Verdict::Agree | Verdict::Legal) && theirs.judgement.tally.checks() > 0 {
            agreeing.push(other.label.clone());
        }
    }
    let (expected, compiler_version) = (trial.expected.outcome(0), target.version());
    let job = Job { program, inputs, mode: comparison.mode };
    let fails_to_compile =
        verdict == Verdict::Rejected || comparison.message().is_some_and(|message| message.starts_with("panic"));
    let reproducer = target.reproducer(job, Some(&expected).filter(|_| !fails_to_compile));
    let blame = crate::rules::blame::of_finding(entry, job, &expected, &comparison.actual);
    let case = Case {
        comments: vec![format!("A {verdict} on {}, version {compiler_version}.", target.name())],
        targets: vec![target.name().into()],
        calls: vec![Call { inputs: inputs.row(0), expect: Some(expected), line: 0 }],
        program: program.clone(),
    };
    Ok(Finding {
        version: RUN_FORMAT,
        id: String::new(),
        verdict,
        known: false,
        blame,
        target: entry.label.clone(),
        compiler_version,
        evidence: comparison.evidence(target, trial),
        failing: failing.into_iter().chain([entry.label.clone()]).unique().collect(),
        agreeing,
        cause: cause(program).into_iter().map(String::from).collect(),
        ops: program.size(),
        occurrences: 1,
        case: case.to_mlir(&Ops),
        reproducer: reproducer.map(|it| Reproducer { file_name: it.file_name, command: it.command, text: it.text }),
    })
}
