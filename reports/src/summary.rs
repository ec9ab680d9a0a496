//! The record of a campaign.

use crate::table;
use lockstep_interp::{Tally, Verdict};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt::{self, Display};

/// `summary.json`. It holds no times, so that equal runs give equal files.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    /// [`RUN_FORMAT`](crate::RUN_FORMAT).
    pub version: u32,
    /// The seed that repeats the run.
    pub seed: u64,
    /// How many programs were generated.
    pub programs: u64,
    /// How many results were compared.
    pub checks: u64,
    /// What each target did.
    pub targets: Vec<TargetSummary>,
    /// The targets that could not run.
    pub left_out: Vec<LeftOut>,
    /// The IDs of the findings that are not known issues.
    pub new_findings: Vec<String>,
    /// The IDs of those that are.
    pub known_findings: Vec<String>,
    /// Failures that were counted but not reduced, because their batch had too many.
    pub unexamined: u64,
}

/// What one target did in a campaign.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct TargetSummary {
    /// The target's name.
    pub target: String,
    /// The compiler's version.
    pub compiler_version: String,
    /// How many programs got each verdict.
    pub programs: BTreeMap<Verdict, u64>,
    /// The results compared.
    pub checks: Tally,
}

/// A target that was not checked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LeftOut {
    /// The target's name.
    pub target: String,
    /// Why, and how to get it.
    pub reason: String,
}

impl TargetSummary {
    /// How many programs got a verdict that `counts`.
    pub fn count(&self, counts: impl Fn(Verdict) -> bool) -> u64 {
        self.programs.iter().filter(|(verdict, _)| counts(**verdict)).map(|(_, count)| count).sum()
    }
}

impl Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let heading =
            ["target", "programs", "unsupported", "failed", "checks", "legal", "unspecified"].map(String::from);
        let row = |target: &TargetSummary| {
            let share = |count: u64| format!("{:.2}%", 100.0 * count as f64 / target.checks.checks().max(1) as f64);
            let counts = [
                target.count(|_| true),
                target.count(|v| v == Verdict::Unsupported),
                target.count(Verdict::is_finding),
                target.checks.checks(),
            ];
            [
                &[target.target.clone()][..],
                &counts.map(|count| count.to_string()),
                &[target.checks.legal, target.checks.unspecified].map(share),
            ]
            .concat()
        };
        f.write_str(&table(&[heading.into()].into_iter().chain(self.targets.iter().map(row)).collect::<Vec<_>>()))?;
        if self.unexamined > 0 {
            writeln!(f, "{} failures were not reduced, because their batch had too many", self.unexamined)?;
        }
        let (new, known) = (self.new_findings.len(), self.known_findings.len());
        writeln!(
            f,
            "{} programs, {} checks, seed {}: {new} new and {known} known findings",
            self.programs, self.checks, self.seed
        )
    }
}
