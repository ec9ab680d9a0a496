//! What can be said of a program.

use serde::{Deserialize, Serialize};
use std::fmt::{self, Display};
use std::ops::AddAssign;

/// The outcome of checking a program, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// The target or the reference cannot run the program.
    Unsupported,
    /// Every result has the reference's bits.
    Agree,
    /// The contract allows too much for some result to be judged.
    Unspecified,
    /// Some result differs in a way that the contract allows.
    Legal,
    /// A library function is outside its ULP budget.
    Inaccurate,
    /// A value or a trap is wrong.
    Mismatch,
    /// The compiler refused a valid program.
    Rejected,
    /// The compiler took an ill-typed program.
    Accepted,
    /// The compiler or its output did not finish.
    Timeout,
    /// The compiler or its output crashed.
    Crash,
}

impl Verdict {
    /// Whether the compiler is at fault.
    pub fn is_finding(self) -> bool {
        self >= Verdict::Inaccurate
    }
}

impl Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// How many results were compared, by how each came out. A call that returns nothing counts as one result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    /// The same bits as the reference's.
    pub agree: u64,
    /// Different, and allowed.
    pub legal: u64,
    /// Not judged, because the contract allows too much.
    pub unspecified: u64,
    /// Not allowed.
    pub wrong: u64,
}

impl Tally {
    /// All results compared.
    pub fn checks(&self) -> u64 {
        self.agree + self.legal + self.unspecified + self.wrong
    }

    pub(crate) fn count(&mut self, verdict: Verdict) {
        match verdict {
            Verdict::Agree => self.agree += 1,
            Verdict::Legal => self.legal += 1,
            Verdict::Unspecified | Verdict::Unsupported => self.unspecified += 1,
            _ => self.wrong += 1,
        }
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Tally) {
        self.agree += other.agree;
        self.legal += other.legal;
        self.unspecified += other.unspecified;
        self.wrong += other.wrong;
    }
}
