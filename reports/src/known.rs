//! The list of upstream defects that are already known. An entry matches by cause, never by seed.

use anyhow::{Context, ensure};
use globset::{Glob, GlobMatcher};
use itertools::Itertools;
use lockstep_interp::Verdict;
use lockstep_ir::{Function, Op, Program};
use serde::Deserialize;

const FORMAT: u32 = 1;

/// The contents of a `known.toml`.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct KnownIssues {
    version: u32,
    /// The entries, in the order written.
    #[serde(default, rename = "issue")]
    pub issues: Vec<Issue>,
}

/// One upstream defect.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Issue {
    /// The ID of its findings, and the name of its case in the corpus.
    pub id: String,
    /// What is wrong, with a link if it has been reported.
    pub reason: String,
    targets: Vec<Pattern>,
    verdicts: Vec<Verdict>,
    /// The first version that has it.
    since: Option<String>,
    /// The first version that no longer has it.
    fixed_in: Option<String>,
    /// Must match the compiler's message.
    message: Option<Pattern>,
    /// Each must match some op of the reduced program.
    #[serde(default)]
    ops: Vec<Pattern>,
    /// Must match the reduced case's inputs and expected outcome, written as `INPUT => EXPECT`.
    values: Option<Pattern>,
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
}

#[derive(Debug, Deserialize)]
#[serde(try_from = "String")]
struct Pattern(GlobMatcher);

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
        for Issue { id, ops, message, .. } in &known.issues {
            let is_plain = !id.is_empty() && id.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
            ensure!(is_plain, "{name}: the id `{id}` names a folder, so it may have only letters, digits, `-` and `_`");
            ensure!(
                !ops.is_empty() || message.is_some(),
                "{name}: `{id}` needs `ops` or a `message`, or it would hide every bug"
            );
        }
        Ok(known)
    }

    /// The first issue that explains a failure.
    pub fn find(&self, symptom: &Symptom) -> Option<&Issue> {
        self.issues.iter().find(|issue| issue.explains(symptom))
    }
}

impl FromIterator<KnownIssues> for KnownIssues {
    fn from_iter<I: IntoIterator<Item = KnownIssues>>(lists: I) -> KnownIssues {
        KnownIssues { version: FORMAT, issues: lists.into_iter().flat_map(|list| list.issues).collect() }
    }
}

impl Issue {
    fn explains(&self, symptom: &Symptom) -> bool {
        let Symptom { target, version, verdict, message, program, values } = *symptom;
        let ops =
            || program.functions.iter().flat_map(|function| function.body.walk().map(move |op| describe(function, op)));
        self.verdicts.contains(&verdict)
            && self.targets.iter().any(|pattern| pattern.0.is_match(target))
            && self.since.as_ref().is_none_or(|since| numbers(since) <= numbers(version))
            && self.fixed_in.as_ref().is_none_or(|fixed| numbers(version) < numbers(fixed))
            && self
                .message
                .as_ref()
                .is_none_or(|pattern| message.is_some_and(|text| pattern.0.is_match(text.replace('\n', " "))))
            && self.values.as_ref().is_none_or(|pattern| pattern.0.is_match(values))
            && self.max_ops.is_none_or(|max| program.size() <= max)
            && self.ops.iter().all(|pattern| ops().any(|op| pattern.0.is_match(op)))
    }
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
