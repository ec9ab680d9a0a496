//! One entry of a list: where a defect is, what sets it off, and how it goes wrong.

use super::expression::Expression;
use super::lesson::Lesson;
use super::observation::Observation;
use super::pattern::Pattern;
use super::scene::Site;
use super::symptom::Symptom;
use crate::records::{Finding, is_silent, signature};
use anyhow::ensure;
use itertools::Itertools;
use lockstep_interp::Ops;
use lockstep_ir::{Case, Program};
use lockstep_judge::Verdict;
use lockstep_targets::{BlamedRule, TargetName, version_numbers};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// One upstream defect.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Issue {
    /// The ID of its findings, and the name of its case in the corpus.
    pub id: String,
    /// What is wrong. It may be empty if there is a link.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
    /// The upstream report.
    pub link: Option<String>,
    /// What a machine must have for the case to fail, in words, if not every machine does.
    pub only_with: Option<String>,
    targets: Vec<Pattern>,
    verdicts: Vec<Verdict>,
    /// The first version that has it.
    since: Option<String>,
    /// The first version that no longer has it.
    pub fixed_in: Option<String>,
    /// Must match the name of the mode in which the program fails.
    mode: Option<Pattern>,
    /// Must match the compiler's message.
    message: Option<Pattern>,
    /// Must be the [`signature`] of that message. If its line number has shifted, the ops must match too.
    signature: Option<String>,
    /// A failure that is blamed on the rules with these fingerprints alone matches, whatever its program.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) rules: Vec<String>,
    /// Each must match some op of the reduced program. The first finds the op that the expressions are about.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) ops: Vec<Pattern>,
    /// The reduced program may be no larger.
    max_ops: Option<usize>,
    /// What must be true of that op.
    pub(super) trigger: Option<Expression>,
    /// What a wrong result must be like.
    pub(super) symptom: Option<Symptom>,
    /// Only in version 1: a glob over `INPUT => EXPECT`.
    values: Option<Pattern>,
    /// Only in version 1: a glob over the compiler's outcome.
    actual: Option<Pattern>,
    /// Only in version 1: a glob over the program's text.
    text: Option<Pattern>,
    /// The reduced program may be no smaller. Only a case can show this.
    #[serde(skip)]
    min_ops: usize,
    /// Its case in the user's corpus.
    #[serde(skip)]
    pub(super) case: Option<Arc<Case>>,
}

impl Issue {
    /// The narrowest entry for a finding that these targets show. `program` is that of its case.
    pub fn narrowest(
        finding: &Finding,
        program: &Program,
        targets: &[TargetName],
        rules: &[&BlamedRule],
    ) -> anyhow::Result<Issue> {
        let signature = finding.evidence.message.as_deref().map(signature);
        let issue = Issue {
            id: finding.id.clone(),
            targets: targets.iter().map(|target| Pattern::exactly(target)).collect(),
            verdicts: vec![finding.verdict],
            since: Some(finding.compiler_version.clone()),
            rules: rules.iter().map(|blamed| blamed.fingerprint.clone()).unique().collect(),
            only_with: finding.flaky.then(|| "luck, since it does not fail in every run".into()),
            signature,
            ..Issue::default()
        };
        match finding.evidence.difference.as_ref() {
            Some(difference) => {
                let lesson = finding.lesson.clone().unwrap_or_else(|| Lesson::of_case(&difference.actual));
                issue.with_ops_of(program).taught(lesson)
            }
            None => Ok(issue.placed_by(program)),
        }
    }

    /// The entry for whatever is blamed on some of a compiler's rules, which are given by their fingerprints.
    pub fn of_rules(compiler: &str, id: &str, reason: &str, link: Option<&String>, rules: &[String]) -> Issue {
        Issue {
            id: id.into(),
            reason: reason.into(),
            link: link.cloned(),
            rules: rules.into(),
            targets: Pattern::try_from(format!("{compiler}/*")).into_iter().collect(),
            verdicts: vec![Verdict::Mismatch, Verdict::Crash],
            ..Issue::default()
        }
    }

    /// Whether it describes a program or a message, and so has a case. Otherwise it matches by blame alone.
    pub fn has_symptom(&self) -> bool {
        !self.ops.is_empty() || self.message.is_some() || self.signature.is_some()
    }

    /// Whether it matches failures that are blamed on some rules.
    pub fn has_rules(&self) -> bool {
        !self.rules.is_empty()
    }

    /// How many ops it names. A program with no more has nothing that the entry does not ask for.
    pub fn op_count(&self) -> usize {
        self.ops.len()
    }

    /// Whether this version of this target is said to have the defect. The target goes by its full name.
    pub fn applies_to(&self, target: &str, version: &str) -> bool {
        self.targets.iter().any(|pattern| pattern.is_match(target))
            && self.since.as_ref().is_none_or(|since| version_numbers(since) <= version_numbers(version))
            && self.fixed_in.as_ref().is_none_or(|fixed| version_numbers(version) < version_numbers(fixed))
    }

    /// Whether it is about wrong results, but does not say how they are wrong. Only version 1 allows that.
    pub fn lacks_symptom(&self) -> bool {
        self.verdicts.iter().any(is_wrong_result) && !self.ops.is_empty() && self.symptom.is_none()
    }

    pub(super) fn validate(&self, version: u32) -> anyhow::Result<()> {
        let Issue { id, reason, link, ops, message, signature, trigger, symptom, rules, .. } = self;
        let is_plain = !id.is_empty() && id.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
        ensure!(is_plain, "the id `{id}` names a folder, so it may have only letters, digits, `-` and `_`");
        ensure!(
            ops.iter().chain(message).any(Pattern::is_specific) || signature.is_some(),
            "`{id}` needs `ops` or a `message` with more than wildcards, or it would hide every bug"
        );
        ensure!(!reason.trim().is_empty() || link.is_some(), "`{id}` needs a `reason` or a `link`");
        ensure!(
            !ops.is_empty() || trigger.is_none() && symptom.is_none(),
            "`{id}` needs `ops` for its trigger or symptom"
        );
        ensure!(
            self.mode.is_none() || rules.is_empty(),
            "`{id}` matches by its `rules` in any mode, so it can have no `mode`"
        );
        if let Some(symptom) = symptom {
            ensure!(!symptom.is_empty(), "`{id}` has an empty `symptom`, which would hide every wrong result");
            ensure!(
                symptom.like.is_none() || symptom.gives.is_none(),
                "`{id}` can have `like` or `gives`, but not both"
            );
        }
        if version > 1 {
            let has_globs = self.values.is_some() || self.actual.is_some() || self.text.is_some();
            ensure!(
                !has_globs,
                "`{id}` has `values`, `actual` or `text`, which `trigger` and `symptom` replace in version 2"
            );
            ensure!(
                !self.lacks_symptom() || !rules.is_empty(),
                "`{id}` needs a `symptom` or `rules`, or it would hide every wrong result of its ops"
            );
        }
        Ok(())
    }

    /// Gives an entry for a crash the ops of its case, where its signature does not tell it from others.
    fn placed_by(self, program: &Program) -> Issue {
        match self.signature.as_deref().filter(|_| self.ops.is_empty()) {
            Some(signature) if is_silent(signature) => self.with_ops_of(program),
            Some(signature) if has_line(signature) => Issue { ops: Pattern::for_ops(program, false), ..self },
            _ => self,
        }
    }

    pub(super) fn of_ops(ops: Vec<Pattern>) -> Issue {
        Issue { ops, ..Issue::default() }
    }

    fn with_ops_of(self, program: &Program) -> Issue {
        Issue { ops: Pattern::for_ops(program, true), max_ops: Some(program.size()), ..self }
    }

    /// Gives it its case. One with as many ops as the entry allows needs them all, so a failure of fewer is another fault.
    pub(super) fn with_case(self, case: &Case) -> Issue {
        let rests_on_case = self.symptom.as_ref().is_none_or(|symptom| symptom.case_gives.is_some());
        let min_ops = self.max_ops.filter(|&max| rests_on_case && max == case.program.size()).unwrap_or(0);
        Issue { min_ops, case: Some(case.clone().into()), ..self.placed_by(&case.program) }
    }

    /// What is left of it on a target that gives no wrong result for its case.
    pub(super) fn without_wrong_results(&self) -> Option<Issue> {
        let verdicts = self.verdicts.iter().copied().filter(|&verdict| verdict > Verdict::Mismatch).collect_vec();
        (!verdicts.is_empty()).then(|| Issue { verdicts, ..self.clone() })
    }

    pub(super) fn taught(self, lesson: Lesson) -> anyhow::Result<Issue> {
        let (trigger, symptom) = lesson.compile()?;
        Ok(Issue { trigger: self.trigger.or(trigger), symptom: Some(symptom), ..self })
    }

    /// What is inaccurate in one op can be plainly wrong in the next, so a symptom stands for both verdicts.
    pub(super) fn covers(&self, verdict: Verdict) -> bool {
        let is_described = is_wrong_result(&verdict) && self.symptom.is_some();
        self.verdicts.iter().any(|own| *own == verdict || is_described && is_wrong_result(own))
    }

    /// Whether the verdict, the mode, the message and the ops are the entry's. A larger program can have them too.
    pub(super) fn is_possible(&self, seen: &Observation) -> bool {
        let message = seen.actual.as_ref().err();
        let theirs = message.filter(|_| self.signature.is_some()).map(|text| signature(text));
        let is_same_line = theirs == self.signature && theirs.as_deref().is_some_and(has_line);
        let is_shifted = |ours: &String| {
            theirs
                .as_deref()
                .is_some_and(|it| it == ours || !self.ops.is_empty() && without_line(it) == without_line(ours))
        };
        self.has_symptom()
            && self.covers(seen.verdict)
            && self.mode.as_ref().zip(seen.mode.as_ref()).is_none_or(|(pattern, mode)| pattern.is_match(mode))
            && self.signature.as_ref().is_none_or(is_shifted)
            && self.message.as_ref().is_none_or(|it| message.is_some_and(|text| it.is_match(&text.replace('\n', " "))))
            && (is_same_line || self.ops.iter().all(|pattern| seen.has_op(pattern)))
    }

    /// Whether only the trigger and the symptom are left to decide.
    pub(super) fn fits(&self, seen: &Observation) -> bool {
        let Observation { trial, row, actual, .. } = seen;
        let values = || format!("{} => {}", trial.inputs.row(*row).iter().format(", "), trial.expected.outcome(*row));
        self.max_ops.is_none_or(|max| trial.program.size() <= max)
            && self.min_ops <= trial.program.size()
            && self.is_possible(seen)
            && self.values.as_ref().is_none_or(|pattern| pattern.is_match(&values()))
            && self
                .actual
                .as_ref()
                .is_none_or(|it| it.is_match(&actual.as_ref().map(ToString::to_string).unwrap_or_default()))
            && self
                .text
                .as_ref()
                .is_none_or(|pattern| pattern.is_match(&trial.program.to_mlir(&Ops).replace('\n', " ")))
    }

    /// The ops that its expressions may be about.
    pub(super) fn sites(&self, seen: &Observation) -> Vec<Site> {
        self.ops.first().map(|pattern| seen.sites(pattern)).unwrap_or_default()
    }

    /// The elements of a site's result at which the trigger holds. An op without elements counts as having one.
    pub(super) fn triggered(&self, site: &Site) -> Result<Vec<usize>, String> {
        let all = 0..site.shape().iter().product::<usize>().max(1);
        let Some(trigger) = &self.trigger else { return Ok(all.collect()) };
        let holds = |element| trigger.evaluate(&site.variables(element, Vec::new())).map(|value| value.is_true());
        if !trigger.is_elementwise {
            return Ok(if holds(0)? { all.collect() } else { Vec::new() });
        }
        all.map(|element| Ok(holds(element)?.then_some(element))).flatten_ok().collect()
    }
}

fn is_wrong_result(verdict: &Verdict) -> bool {
    matches!(verdict, Verdict::Mismatch | Verdict::Inaccurate)
}

fn has_line(signature: &str) -> bool {
    without_line(signature) != signature
}

/// The only digits in a signature are those of line numbers.
fn without_line(signature: &str) -> String {
    signature.replace(|c: char| c.is_ascii_digit(), "")
}
