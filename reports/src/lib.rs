//! What Lockstep says: the records of findings and runs, the list of known issues, and their text, JSON and HTML.

mod account;
mod blame;
mod finding;
mod folder;
mod gate;
mod known;
mod record;
mod report;
mod run;
mod summary;
mod table;
mod verdict;

pub use account::{Account, why_unjudged};
pub use blame::{Blame, BlamedRule};
pub use finding::{Difference, Evidence, Finding, Rate, Reproducer, Shown, is_silent, signature};
pub use folder::{RunFolder, write_whole};
pub use gate::{Fate, Gate, Refutation, Replayed, RuleCounts, SweepRow};
pub use known::*;
pub use record::Record;
pub use report::Report;
pub use run::{Plan, Progress, Run, Shard, Sighting};
pub use summary::{LeftOut, Summary, TargetSummary, percentage};
pub use table::table;
pub use verdict::{RunVerdict, Standing, in_short, undecided, unexamined};

/// The format of `summary.json`, `run.json`, `finding.json` and `report.json`.
pub const RUN_FORMAT: u32 = 1;
