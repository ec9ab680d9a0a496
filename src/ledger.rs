//! Turns reduced failures into findings, one for each cause.

use crate::compare::compare_thoroughly;
use crate::triage::Reduced;
use itertools::Itertools;
use lockstep_generate::reduce::cause;
use lockstep_interp::{MAX_STEPS, Ops, Trial, Verdict};
use lockstep_ir::{Call, Case};
use lockstep_reports::{Finding, KnownIssues, RUN_FORMAT, Reproducer, Symptom};
use lockstep_targets::catalog::Entry;
use lockstep_targets::{Job, Sessions};

/// The findings so far.
pub struct Ledger<'a> {
    known: &'a KnownIssues,
    /// In the order found.
    pub findings: Vec<Finding>,
    /// What each finding was filed under: a known issue's ID, a message's signature, or the ops that it needs.
    keys: Vec<String>,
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
        Ledger { known, findings: Vec::new(), keys: Vec::new() }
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
        let symptom = Symptom {
            target: entry.target.name(),
            version: &version,
            verdict,
            message: message.as_deref(),
            program: &sample.program,
        };
        let issue = self.known.find(&symptom);
        let detail = comparison.signature().unwrap_or_else(|| cause(&sample.program).join(" "));
        let key = issue.map_or_else(|| format!("{compiler} {verdict} {detail}"), |issue| issue.id.clone());
        let is_whole_story = issue.is_some() || message.is_some();
        let twin = |ledger: &Ledger, failing: &[String]| {
            let overlaps =
                |finding: &Finding| is_whole_story || finding.failing.iter().any(|target| failing.contains(target));
            ledger.keys.iter().zip(&ledger.findings).position(|(other, finding)| *other == key && overlaps(finding))
        };
        if let Some(index) = twin(self, std::slice::from_ref(&entry.label)) {
            return Ok(self.repeat(index, entry));
        }
        let mut finding = describe(sessions, entry, reduced, others)?;
        if let Some(index) = twin(self, &finding.failing) {
            return Ok(self.repeat(index, entry));
        }
        let architecture = if is_whole_story { "" } else { finding.failing[0].split('/').nth(1).unwrap_or_default() };
        finding.id = issue.map_or_else(
            || Finding::id_for(compiler, verdict, &format!("{key} {architecture}")),
            |issue| issue.id.clone(),
        );
        finding.known = issue.is_some();
        if let Some(index) = self.findings.iter().position(|other| other.id == finding.id) {
            return Ok(self.repeat(index, entry));
        }
        self.keys.push(key);
        self.findings.push(finding);
        Ok(Filed { index: self.findings.len() - 1, is_first: true })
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

/// The finding for one failure, as yet without an ID.
fn describe(
    sessions: &mut Sessions,
    entry: &Entry,
    Reduced { sample, comparison }: &Reduced,
    others: &[Entry],
) -> anyhow::Result<Finding> {
    let (target, verdict) = (&*entry.target, comparison.verdict());
    let trials = [Trial::new(sample.program.clone(), sample.inputs.clone(), target.compiler().contract, MAX_STEPS)?];
    let (mut failing, mut agreeing) = (Vec::new(), Vec::new());
    for other in others
        .iter()
        .filter(|other| other.target.compiler().name == target.compiler().name && verdict != Verdict::Timeout)
    {
        match if other.label == entry.label {
            verdict
        } else {
            compare_thoroughly(sessions, &*other.target, &trials)?.1.verdict()
        } {
            theirs if theirs == verdict => failing.push(other.label.clone()),
            Verdict::Agree | Verdict::Legal => agreeing.push(other.label.clone()),
            _ => {}
        }
    }
    let (expected, compiler_version) = (trials[0].expected.outcome(0), target.version());
    let job = Job { program: &sample.program, inputs: &sample.inputs, mode: comparison.mode };
    let fails_to_compile =
        verdict == Verdict::Rejected || comparison.message().is_some_and(|message| message.starts_with("panic"));
    let reproducer = target.reproducer(job, Some(&expected).filter(|_| !fails_to_compile));
    let case = Case {
        comments: vec![format!("A {verdict} on {}, version {compiler_version}.", target.name())],
        targets: vec![target.name().into()],
        calls: vec![Call { inputs: sample.inputs.row(0), expect: Some(expected), line: 0 }],
        program: sample.program.clone(),
    };
    Ok(Finding {
        version: RUN_FORMAT,
        id: String::new(),
        verdict,
        known: false,
        target: entry.label.clone(),
        compiler_version,
        evidence: comparison.evidence(target, &trials[0]),
        failing: failing.into_iter().chain([entry.label.clone()]).unique().collect(),
        agreeing,
        cause: cause(&sample.program).into_iter().map(String::from).collect(),
        ops: sample.program.size(),
        occurrences: 1,
        case: case.to_mlir(&Ops),
        reproducer: reproducer.map(|it| Reproducer { file_name: it.file_name, command: it.command, text: it.text }),
    })
}
