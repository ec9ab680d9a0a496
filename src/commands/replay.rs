//! `lockstep replay`.

use super::check::{check, duty, report};
use super::shares::{MinJudged, Shares};
use super::source::{find_files, for_each_subject};
use super::{Context, Status};
use crate::ledger::Ledger;
use lockstep_reports::Record;
use lockstep_targets::stop::Stopped;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// Case files, or folders of them
    #[arg(value_name = "PATH", default_value = "corpora")]
    paths: Vec<PathBuf>,
}

pub fn run(arguments: &Arguments, context: &mut Context) -> anyhow::Result<Status> {
    if !context.requested.is_empty() {
        context.select(&[])?;
    }
    let (known, (files, mut status)) = (context.known_issues()?, find_files(&arguments.paths, context)?);
    let (mut ledger, mut shares) = (Ledger::new(&known), Shares::new(MinJudged::OFF));
    for file in &files {
        status = status.max(for_each_subject(file, &[], context, |subject, context| {
            let (place, duty) = (subject.place(), duty(subject, context));
            let mut tell = |context: &Context, record: &Record| {
                shares.add(&place, record, duty);
                // Only what is new is shown in full.
                report(context, record, record.known == Some(true))
            };
            match context.select(&subject.case.targets) {
                Ok(selection) => check(subject, &selection.ready, Some(&mut ledger), context, tell),
                Err(error) if error.is::<Stopped>() || subject.case.targets.is_empty() => Err(error),
                // A corpus serves many machines, so a case whose own target is missing here is unchecked, not an error.
                Err(error) => tell(context, &subject.record("unsupported").saying(error)).map(|()| Status::Unchecked),
            }
        })?);
    }
    shares.sum_up();
    Ok(status)
}
