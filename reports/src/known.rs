//! The list of upstream defects that are already known. An entry matches by cause, never by seed.

use crate::{BlamedRule, signature};
use anyhow::{Context, ensure};
use globset::{Glob, GlobMatcher};
use itertools::Itertools;
use lockstep_interp::{Ops, Verdict};
use lockstep_ir::{Function, Op, Program};
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 1;

/// The contents of a `known.toml`.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KnownIssues {
    version: u32,
    /// The entries, in the order written.
    #[serde(default, rename = "issue")]
    pub issues: Vec<Issue>,
}

/// One upstream defect.
#[derive(Debug, Serialize, Deserialize)]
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
    fixed_in: Option<String>,
    /// Must match the compiler's message.
    message: Option<Pattern>,
    /// Must be the [`signature`] of that message.
    signature: Option<String>,
    /// A failure that is blamed on the rules with these fingerprints alone matches, whatever its program.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rules: Vec<String>,
    /// Each must match some op of the reduced program.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ops: Vec<Pattern>,
    /// Must match the reduced case's inputs and expected outcome, written as `INPUT => EXPECT`.
    values: Option<Pattern>,
    /// Must match the outcome that the compiler gave for them.
    actual: Option<Pattern>,
    /// Must match the reduced program's text, which has its attributes and the values of its tensor constants.
    text: Option<Pattern>,
    /// The reduced program may be no larger.
    max_ops: Option<usize>,
}

/// A failure, as far as known issues look at it.
pub struct Symptom<'a> {
    /// The target's full name.
    pub target: &'a str,
    /// The compiler's version.
    pub version: &'a str,
    /// The kind of fault.
    pub verdict: Verdict,
    /// The compiler's message, if it gave no results.
    pub message: Option<&'a str>,
    /// The reduced program.
    pub program: &'a Program,
    /// Its inputs and expected outcome, as `INPUT => EXPECT`.
    pub values: &'a str,
    /// The outcome that the compiler gave, if any.
    pub actual: &'a str,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
struct Pattern(GlobMatcher);

impl Pattern {
    fn exactly(text: &str) -> Pattern {
        let escaped = text.chars().map(|c| if r"*?[]{}\".contains(c) { format!("\\{c}") } else { c.into() });
        escaped.collect::<String>().try_into().expect("escaped text is a pattern")
    }

    /// Whether it asks for anything but wildcards and punctuation.
    fn is_specific(&self) -> bool {
        self.0.glob().glob().contains(char::is_alphanumeric)
    }
}

impl From<Pattern> for String {
    fn from(pattern: Pattern) -> String {
        pattern.0.glob().glob().into()
    }
}

impl TryFrom<String> for Pattern {
    type Error = globset::Error;

    fn try_from(text: String) -> Result<Pattern, globset::Error> {
        Glob::new(&text).map(|glob| Pattern(glob.compile_matcher()))
    }
}

impl KnownIssues {
    /// Reads a list. `name` says where it came from, in errors.
    pub fn parse(text: &str, name: &str) -> anyhow::Result<KnownIssues> {
        let known: KnownIssues = toml::from_str(text).with_context(|| name.to_owned())?;
        ensure!(known.version == FORMAT, "{name}: this Lockstep reads version {FORMAT}, not {}", known.version);
        for Issue { id, reason, link, ops, message, signature, .. } in &known.issues {
            let is_plain = !id.is_empty() && id.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
            ensure!(is_plain, "{name}: the id `{id}` names a folder, so it may have only letters, digits, `-` and `_`");
            ensure!(
                ops.iter().chain(message).any(Pattern::is_specific) || signature.is_some(),
                "{name}: `{id}` needs `ops` or a `message` with more than wildcards, or it would hide every bug"
            );
            ensure!(!reason.trim().is_empty() || link.is_some(), "{name}: `{id}` needs a `reason` or a `link`");
        }
        Ok(known)
    }

    /// The first issue that explains a failure.
    pub fn find(&self, symptom: &Symptom) -> Option<&Issue> {
        self.issues.iter().find(|issue| issue.explains(symptom))
    }

    /// Whether an issue explains a failure whatever its values, so that they need not be reduced to tell.
    pub fn explains_by_ops(&self, symptom: &Symptom) -> bool {
        self.find(symptom)
            .is_some_and(|issue| [&issue.values, &issue.actual, &issue.text].iter().all(|it| it.is_none()))
    }

    /// The first issue that names every rule on which a failure is blamed. Blame takes time, so it is asked for only if needed.
    pub fn find_by_rule(&self, symptom: &Symptom, blame: impl FnOnce() -> Vec<BlamedRule>) -> Option<&Issue> {
        let mut named = self.issues.iter().filter(|issue| !issue.rules.is_empty() && issue.covers(symptom)).peekable();
        let blamed = named.peek().map(|_| blame()).filter(|blamed| !blamed.is_empty())?;
        named.find(|issue| blamed.iter().all(|blamed| issue.rules.contains(&blamed.fingerprint)))
    }
}

impl FromIterator<KnownIssues> for KnownIssues {
    fn from_iter<I: IntoIterator<Item = KnownIssues>>(lists: I) -> KnownIssues {
        KnownIssues { version: FORMAT, issues: lists.into_iter().flat_map(|list| list.issues).collect() }
    }
}

impl Issue {
    /// The narrowest entry for a failure that these targets show.
    pub fn narrowest(id: &str, symptom: &Symptom, targets: &[String], rules: &[&BlamedRule]) -> Issue {
        let described = symptom.program.functions.iter().flat_map(|function| {
            let is_needed = |op: &&Op| !op.results.is_empty() && op.as_any_constant().is_none();
            function.body.walk().filter(is_needed).map(move |op| describe(function, op))
        });
        let mut ops = described.unique().collect_vec();
        if ops.is_empty() {
            ops.extend(descriptions(symptom.program).unique());
        }
        // A compiler's message says more about a crash than the program that happened to lead there.
        let by_program = symptom.message.is_none() || symptom.verdict == Verdict::Timeout;
        Issue {
            id: id.into(),
            reason: String::new(),
            link: None,
            only_with: None,
            targets: targets.iter().map(|target| Pattern::exactly(target)).collect(),
            verdicts: vec![symptom.verdict],
            since: Some(symptom.version.into()),
            fixed_in: None,
            message: None,
            signature: symptom.message.map(signature),
            rules: rules.iter().map(|blamed| blamed.fingerprint.clone()).unique().collect(),
            ops: ops.iter().filter(|_| by_program).map(|op| Pattern::exactly(op)).collect(),
            values: None,
            actual: None,
            text: None,
            max_ops: by_program.then(|| symptom.program.size()),
        }
    }

    /// The entry for whatever is blamed on some of Go's rules, which are given by their fingerprints.
    pub fn of_rules(id: &str, reason: &str, link: Option<&String>, rules: &[String]) -> Issue {
        let entry = serde_json::json!({
            "id": id, "reason": reason, "link": link, "rules": rules, "targets": ["go/*"], "verdicts": ["mismatch", "crash"],
        });
        serde_json::from_value(entry).expect("these are the fields of an entry")
    }

    /// Whether it describes a program or a message, and so has a case. Otherwise it matches by blame alone.
    pub fn has_symptom(&self) -> bool {
        !self.ops.is_empty() || self.message.is_some() || self.signature.is_some()
    }

    /// Whether this version of this target is said to have the defect. The target goes by its full name.
    pub fn applies_to(&self, target: &str, version: &str) -> bool {
        self.targets.iter().any(|pattern| pattern.0.is_match(target))
            && self.since.as_ref().is_none_or(|since| numbers(since) <= numbers(version))
            && self.fixed_in.as_ref().is_none_or(|fixed| numbers(version) < numbers(fixed))
    }

    fn covers(&self, symptom: &Symptom) -> bool {
        self.verdicts.contains(&symptom.verdict) && self.applies_to(symptom.target, symptom.version)
    }

    fn explains(&self, symptom: &Symptom) -> bool {
        let Symptom { message, program, values, actual, .. } = *symptom;
        self.has_symptom()
            && self.covers(symptom)
            && self.signature.as_ref().is_none_or(|ours| message.is_some_and(|text| signature(text) == *ours))
            && self
                .message
                .as_ref()
                .is_none_or(|pattern| message.is_some_and(|text| pattern.0.is_match(text.replace('\n', " "))))
            && self.values.as_ref().is_none_or(|pattern| pattern.0.is_match(values))
            && self.actual.as_ref().is_none_or(|pattern| pattern.0.is_match(actual))
            && self.text.as_ref().is_none_or(|pattern| pattern.0.is_match(program.to_mlir(&Ops).replace('\n', " ")))
            && self.max_ops.is_none_or(|max| program.size() <= max)
            && self.ops.iter().all(|pattern| descriptions(program).any(|op| pattern.0.is_match(op)))
    }
}

fn descriptions(program: &Program) -> impl Iterator<Item = String> {
    program.functions.iter().flat_map(|function| function.body.walk().map(move |op| describe(function, op)))
}

/// `arith.extsi i8 -> i32`, `arith.cmpi slt i8 i8 -> i1` or `arith.constant 31 -> i32`.
fn describe(function: &Function, op: &Op) -> String {
    let detail = op.predicate().map(String::from).or_else(|| op.as_constant().map(|value| value.decimal()));
    let operands = detail.into_iter().chain(function.types_of(&op.operands).map(ToString::to_string));
    format!("{} {} -> {}", op.name, operands.format(" "), function.types_of(&op.results).format(" "))
}

fn numbers(version: &str) -> Vec<u64> {
    version.split(|c: char| !c.is_ascii_digit()).filter_map(|part| part.parse().ok()).collect()
}
