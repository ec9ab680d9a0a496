//! What Lockstep says: the records of findings and runs, the list of known issues, and their text and JSON.

mod blame;
mod finding;
mod folder;
mod known;
mod record;
mod summary;
mod table;

pub use blame::{Blame, BlamedRule};
pub use finding::{Difference, Evidence, Finding, Reproducer, Shown, signature};
pub use folder::RunFolder;
pub use known::{Issue, KnownIssues, Symptom};
pub use record::Record;
pub use summary::{LeftOut, Summary, TargetSummary};
pub use table::table;

/// The format of `summary.json` and `finding.json`.
pub const RUN_FORMAT: u32 = 1;
