//! `lockstep replay`.

use super::check::check;
use super::source::for_each_subject;
use super::{Context, Status};
use crate::ledger::Ledger;
use lockstep_reports::{Evidence, Record};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// Case files, or folders of them
    #[arg(value_name = "PATH", default_value = "corpora")]
    paths: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments, context: &mut Context) -> anyhow::Result<Status> {
    if !context.requested.is_empty() {
        context.select_for_case(&[])?;
    }
    let known = context.known_issues()?;
    let mut ledger = Ledger::new(&known);
    for_each_subject(&arguments.paths, &[], context, |subject, context| {
        // A corpus serves many machines, so a case whose own target is missing here is unchecked, not an error.
        match context.select_for_case(&subject.case.targets) {
            Ok(selection) => check(subject, &selection.ready, Some(&mut ledger), context, report_briefly),
            Err(error) => context.report(&subject.record("unsupported").saying(error)).map(|()| Status::Unchecked),
        }
    })
}

/// Only what is new is shown in full.
fn report_briefly(context: &Context, record: &Record) -> anyhow::Result<()> {
    if record.known == Some(true) {
        context.print(record, Record { evidence: Evidence::default(), ..record.clone() })
    } else {
        context.report(record)
    }
}
