//! Where in a compiler a finding arises.

use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};

/// The pass that makes a program wrong, or that crashes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Blame {
    /// The compiler's name for it.
    pub pass: String,
    /// The refuted rewrite rules that fit what the pass did. There may be none.
    pub rules: Vec<BlamedRule>,
}

/// A rewrite rule in the compiler's sources.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct BlamedRule {
    /// The name of its file.
    pub file: String,
    /// The line of its arrow.
    pub line: usize,
    /// Its text.
    pub rule: String,
    /// The digest by which lists of known issues name it.
    #[serde(default)]
    pub fingerprint: String,
}

impl BlamedRule {
    /// Whether both come from one line, as the alternatives of a rule do.
    pub fn is_beside(&self, other: &BlamedRule) -> bool {
        (&self.file, self.line) == (&other.file, other.line)
    }
}

impl Display for Blame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the pass `{}`", self.pass)?;
        self.rules.iter().try_for_each(|BlamedRule { file, line, rule, .. }| write!(f, "\n{file}:{line}: {rule}"))
    }
}
