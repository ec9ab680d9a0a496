//! What a check finds, for people and as data.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use crate::{Arch, Rule};

/// The result for one rule.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Report {
    /// The rule's file.
    pub file: PathBuf,
    /// See [`Rule::line`].
    pub line: usize,
    /// The rule's back end.
    pub arch: Arch,
    /// The rule, after expansion.
    pub rule: String,
    /// See [`Rule::fingerprint`].
    pub fingerprint: String,
    /// What was found.
    #[serde(flatten)]
    pub verdict: Verdict,
}

/// What is known about a rule.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "verdict", rename_all = "kebab-case")]
pub enum Verdict {
    /// The condition can be met, and the solver showed that the sides then agree.
    Proved,
    /// The sides agreed wherever the condition was met.
    Tested {
        /// How many runs met it; never zero.
        cases: usize,
        /// Whether all inputs were tried.
        exhaustive: bool,
        /// Why there is no proof, if one was asked for.
        #[serde(skip_serializing_if = "Option::is_none")]
        unproved: Option<String>,
    },
    /// The rule is wrong for some input.
    Refuted {
        /// One such input.
        counterexample: Counterexample,
    },
    /// The rule is in scope, but was not checked.
    Unsupported {
        /// Why not.
        reason: String,
    },
    /// The rule is not about scalars and flags, and was not checked.
    OutOfScope {
        /// What it is about.
        subject: Subject,
    },
}

/// What a rule that is out of scope is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Subject {
    /// Control flow.
    Block,
    /// Vectors and masks.
    Simd,
    /// Loads, stores, calls and other effects.
    Memory,
    /// Slices, strings, structs, interfaces and the identity of addresses.
    Aggregate,
}

/// An input on which a rule is wrong.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Counterexample {
    /// How it is wrong.
    pub failure: Failure,
    /// The op that a variable has, as `x:(ADDL)`, if the rule's condition depends on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instance: Option<String>,
    /// The rule's variables, and any settings and types that it reads, by name.
    pub values: Vec<(String, Number)>,
    /// The significant bits of the left side: one number, or two for a tuple.
    pub left: Vec<Number>,
    /// The same bits of the right side.
    pub right: Vec<Number>,
}

/// The ways in which a rule can be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Failure {
    /// The sides give different results.
    Differs,
    /// The right side breaks a precondition of one of its ops, such as the range of a shift count.
    Undefined,
    /// The Go code that builds the right side panics.
    Panics,
}

/// A bit pattern. It is shown and serialised in hexadecimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Number {
    /// The bits, zero-extended.
    pub bits: u64,
    /// How many there are.
    pub width: u32,
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "0x{:01$x}", self.bits, self.width.div_ceil(4) as usize)
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

const VERDICTS: [&str; 5] = ["proved", "tested", "refuted", "unsupported", "out-of-scope"];

impl Verdict {
    /// The verdict's word, as in JSON.
    pub fn name(&self) -> &'static str {
        VERDICTS[self.column()]
    }

    /// Whether the rule is proved, tested or refuted.
    pub fn is_decided(&self) -> bool {
        !matches!(self, Verdict::Unsupported { .. } | Verdict::OutOfScope { .. })
    }

    fn column(&self) -> usize {
        match self {
            Verdict::Proved => 0,
            Verdict::Tested { .. } => 1,
            Verdict::Refuted { .. } => 2,
            Verdict::Unsupported { .. } => 3,
            Verdict::OutOfScope { .. } => 4,
        }
    }
}

impl Report {
    pub(crate) fn new(rule: &Rule, verdict: Verdict) -> Report {
        let (file, fingerprint) = (rule.file.to_path_buf(), rule.fingerprint());
        Report { file, line: rule.line, arch: rule.arch, rule: rule.text.clone(), fingerprint, verdict }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}: {}", self.file.display(), self.line, self.verdict.name(), self.rule)?;
        match &self.verdict {
            Verdict::Refuted { counterexample } => write!(f, "\n{counterexample}"),
            Verdict::Unsupported { reason } | Verdict::Tested { unproved: Some(reason), .. } => {
                write!(f, "\n  {reason}")
            }
            Verdict::OutOfScope { subject } => write!(f, "\n  rules about {subject} are not checked"),
            _ => Ok(()),
        }
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Subject::Block => "blocks",
            Subject::Simd => "SIMD",
            Subject::Memory => "memory",
            Subject::Aggregate => "aggregates",
        })
    }
}

impl fmt::Display for Counterexample {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.instance.iter().try_for_each(|instance| writeln!(f, "  with {instance}"))?;
        for (name, value) in &self.values {
            writeln!(f, "  {name} = {value}")?;
        }
        write!(f, "  left side:  {}\n  right side: {}", self.left.iter().format(", "), self.right.iter().format(", "))?;
        f.write_str(match self.failure {
            Failure::Differs => "",
            Failure::Undefined => " (but it breaks a precondition of one of its ops)",
            Failure::Panics => " (but the Go code that builds it panics)",
        })
    }
}

/// Counts of verdicts by architecture. It displays as a table.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Summary(BTreeMap<Arch, [usize; VERDICTS.len()]>);

impl Summary {
    /// Counts `reports`.
    pub fn new(reports: &[Report]) -> Summary {
        let mut summary = Summary::default();
        reports.iter().for_each(|report| summary.0.entry(report.arch).or_default()[report.verdict.column()] += 1);
        summary
    }

    /// How many rules are proved, tested or refuted.
    pub fn decided(&self) -> usize {
        (0..3).map(|column| self.total(column)).sum()
    }

    /// How many rules are about scalars and flags.
    pub fn in_scope(&self) -> usize {
        self.decided() + self.total(3)
    }

    fn total(&self, column: usize) -> usize {
        self.0.values().map(|counts| counts[column]).sum()
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cells = |counts: [usize; 5]| counts.map(|count| format!("{count:>13}")).concat();
        writeln!(f, "{:8}{}", "", VERDICTS.map(|name| format!("{name:>13}")).concat())?;
        self.0.iter().try_for_each(|(arch, counts)| writeln!(f, "{arch:8}{}", cells(*counts)))?;
        write!(f, "{:8}{}", "total", cells(std::array::from_fn(|column| self.total(column))))
    }
}
