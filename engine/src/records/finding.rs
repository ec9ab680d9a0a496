//! The record of one fault in a compiler.

use super::{Place, Rank, Record, WrongElements};
use crate::known::Lesson;
use lockstep_ir::{Column, Literal, Outcome, Table};
use lockstep_judge::Verdict;
use lockstep_targets::{Blame, BlamedRule, Reproducer, TargetName};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// A record has only the type of a value with more elements than this.
const MAX_KEPT: usize = 1 << 16;

/// People are shown only the type of one that has more than this.
const MAX_SHOWN: usize = 64;

const LEFT_OUT: &str = "[...]";

/// One cause, however many programs and targets showed it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finding {
    /// [`RUN_FORMAT`](super::RUN_FORMAT).
    pub version: u32,
    /// The name of its folder.
    pub id: String,
    /// The kind of fault.
    pub verdict: Verdict,
    /// How much it matters. The findings of 0.1.0 have none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rank: Option<Rank>,
    /// Whether it is on the list of known issues, under its ID.
    pub known: bool,
    /// Whether the case went right when it was run again.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub flaky: bool,
    /// Whether its reduction was stopped while it could still have been a known issue. It is then neither new nor known.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub undecided: bool,
    /// The target that showed it first.
    pub target: TargetName,
    /// That compiler's version.
    pub compiler_version: String,
    /// The releases that have it, once its case has been bisected.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub releases: Option<Releases>,
    /// What went wrong there.
    #[serde(flatten)]
    pub evidence: Evidence,
    /// Where in the compiler it arises, if that could be told.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blame: Option<Blame>,
    /// The pass without which it is right, if it is new and no rule is blamed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cured_without: Option<String>,
    /// The targets on which it has been seen.
    pub failing: Vec<TargetName>,
    /// The targets that run the reduced case correctly.
    pub agreeing: Vec<TargetName>,
    /// The ops that the reduced case needs.
    pub cause: Vec<String>,
    /// The size of the reduced case, without constants and terminators.
    pub ops: usize,
    /// How many times it was met.
    pub occurrences: u64,
    /// The reduced case, as MLIR.
    pub case: String,
    /// Reduced cases with other ops, or on other targets, that were taken for the same cause.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub variations: Vec<String>,
    /// The trigger and the symptom that `accept` gives its entry.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lesson: Option<Lesson>,
    /// A test that needs no Lockstep.
    pub reproducer: Option<Reproducer>,
}

/// Where a fault begins and ends among the releases that were searched.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Releases {
    /// The newest one before it, if any is good.
    pub last_good: Option<String>,
    /// The oldest that has it.
    pub first_bad: String,
    /// The newest that has it.
    pub last_bad: String,
    /// The oldest one after it, if any is good.
    pub first_fixed: Option<String>,
}

/// What a target did.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evidence {
    /// How the program was put to the compiler.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mode: Option<String>,
    /// Why there are no results.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// Whether the baseline does not get the case right either.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub old: bool,
    /// How often the case failed, if it did not always.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rate: Option<Rate>,
    /// If only noise convicts the result, how many times a right compiler's error its own is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub noise_ratio: Option<u32>,
    /// Why it is not one of the known issues that have the same ops.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unlike: Vec<String>,
    /// Which elements of a tensor are wrong.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub wrong: Option<WrongElements>,
    /// The ops of a larger program in which the fault lies.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub places: Vec<Place>,
    /// The call whose outcome differs.
    #[serde(flatten)]
    pub difference: Option<Difference>,
}

impl Evidence {
    /// Adds a clause to the message.
    pub(crate) fn note(&mut self, clause: impl std::fmt::Display) {
        let before = self.message.take().map(|message| message + "; ").unwrap_or_default();
        self.message = Some(format!("{before}{clause}"));
    }
}

/// How many of the runs of one case failed. The run that first showed the failure is one of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rate {
    /// Those that failed.
    pub failed: u32,
    /// All of them.
    pub runs: u32,
}

/// One call, and two outcomes of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Difference {
    /// The arguments.
    pub input: Vec<Shown>,
    /// The outcome that is right.
    pub expected: Vec<Shown>,
    /// All that the contract allows, when that is more than one outcome.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub allowed: Option<String>,
    /// The outcome that was seen.
    pub actual: Vec<Shown>,
}

/// A value or a trap, as text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shown {
    /// The value's type, or `trap`.
    #[serde(rename = "type")]
    pub ty: String,
    /// The value in decimal, or the trap's name.
    pub value: String,
    /// The value's bits.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hex: Option<String>,
}

impl Shown {
    /// Some values.
    pub fn values(values: &[Literal]) -> Vec<Shown> {
        let shown = |value: &Literal| match value.ty.count() {
            0..=MAX_KEPT => Shown { ty: value.ty.to_string(), value: value.decimal(), hex: Some(value.hex()) },
            _ => Shown { ty: value.ty.to_string(), value: LEFT_OUT.into(), hex: Some(LEFT_OUT.into()) },
        };
        values.iter().map(shown).collect()
    }

    /// The values of one row.
    pub fn row(table: &Table, row: usize) -> Vec<Shown> {
        let kept = |it: &Column| if it.ty.count() > MAX_KEPT { Literal::splat(&it.ty, 0) } else { it.get(row) };
        Shown::values(&table.columns.iter().map(kept).collect::<Vec<_>>())
    }

    /// Whether it has too many elements for people to read.
    pub fn is_long(&self) -> bool {
        let commas_each = if self.value.starts_with("[(") { 2 } else { 1 };
        self.value == LEFT_OUT || self.value.matches(',').count() >= commas_each * MAX_SHOWN
    }

    /// The values that a call returned, or its trap.
    pub fn outcome(outcome: &Outcome) -> Vec<Shown> {
        match outcome {
            Outcome::Values(values) => Shown::values(values),
            Outcome::Trap(trap) => vec![Shown { ty: "trap".into(), value: trap.name().into(), hex: None }],
        }
    }
}

impl Finding {
    /// An ID that says what kind of fault it is, and is the same wherever the same `key` is found.
    pub fn id_for(compiler: &str, verdict: Verdict, key: &str) -> String {
        format!("{compiler}-{verdict}-{:.8x}", Sha256::digest(key))
    }

    /// Whether it fails a run. A busy machine can end or delay a process once, but it cannot make a value wrong.
    pub fn is_new(&self) -> bool {
        let is_one_off =
            self.flaky && self.evidence.difference.is_none() && self.evidence.rate.is_none_or(|it| it.failed < 2);
        !self.known && !self.undecided && !self.evidence.old && !is_one_off
    }

    /// Sorts new findings first, and then by their rank.
    pub fn urgency(&self) -> impl Ord + use<> {
        (self.known, !self.is_new(), self.rank.is_none(), self.rank)
    }

    /// The rules that it is blamed on. Most findings have none.
    pub fn blamed_rules(&self) -> &[BlamedRule] {
        self.blame.as_ref().map_or(&[], |blame| &blame.rules)
    }

    /// The finding as a line of `--json`.
    pub fn record(&self) -> Record {
        Record {
            target: Some(self.target.clone()),
            id: Some(self.id.clone()),
            known: Some(self.known),
            flaky: self.flaky,
            case: Some(self.case.clone()),
            blame: self.blame.clone(),
            cured_without: self.cured_without.clone(),
            evidence: self.evidence.clone(),
            ..Record::new(self.verdict)
        }
    }
}

/// The part of a compiler's message that stays the same from program to program: its first line, with no numbers other
/// than line numbers, and without the instruction that it quotes in parentheses.
pub fn signature(message: &str) -> String {
    let mut kept = String::new();
    let mut depth = 0_u32;
    for c in message.lines().next().unwrap_or_default().chars() {
        let is_line_number = kept.trim_end_matches(|c: char| c.is_ascii_digit()).ends_with("line ");
        match c {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ if depth > 0 || c.is_ascii_digit() && !is_line_number => {}
            _ => kept.push(c),
        }
    }
    kept
}

/// Whether a message, or its signature, says no more than that a process ended or hung. Faults of every kind do that, so
/// only their programs tell them apart.
pub fn is_silent(message: &str) -> bool {
    let text = signature(message);
    let endings = ["killed by signal", "with exit status:", "did not finish", "raised a signal", "an unexpected panic"];
    let signals =
        ["SIGSEGV", "SIGILL", "SIGBUS", "SIGTRAP", "unexpected fault address", "unexpected signal", "unexpected trap"];
    endings.iter().any(|ending| text.trim_end().ends_with(ending))
        || !text.contains("compiler error") && signals.iter().any(|signal| text.contains(signal))
}
