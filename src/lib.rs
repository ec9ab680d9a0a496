//! Lockstep runs programs on a reference interpreter and on real compilers' output, and reports the differences that a
//! compiler's contract forbids.
//!
//! This crate joins the others: it compares, reduces and deduplicates, runs campaigns, and holds the command line.

#[macro_use]
mod stderr;

pub mod bench;
pub mod bisect;
pub mod books;
pub mod campaign;
pub mod commands;
pub mod compare;
pub mod deadline;
mod files;
pub mod harness;
pub mod ledger;
pub mod lowering;
pub mod ml;
mod processes;
pub mod rules;
pub mod selection;
pub mod sweep;
pub mod triage;
pub mod vocabularies;

use lockstep_reports::KnownIssues;

/// The upstream defects that Lockstep ships with.
pub fn built_in_known_issues() -> KnownIssues {
    let lists = [
        include_str!("../corpora/known.toml"),
        include_str!("../corpora/known-tf.toml"),
        include_str!("../corpora/known-litert.toml"),
        include_str!("../corpora/known-xla.toml"),
        include_str!("../corpora/known-iree.toml"),
    ];
    let parse = |text| KnownIssues::parse(text, "a built-in list").expect("a test reads the built-in lists");
    lists.into_iter().flat_map(|text| parse(text).issues).collect()
}

/// The path and the text of each case in `corpora`, so that a gate has the built-in issues' cases wherever it runs.
pub const BUILT_IN_CASES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/cases.rs"));
