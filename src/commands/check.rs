//! `lockstep check`.

mod filing;
mod function;
mod model;
mod pass;

use super::shares::{Duty, MinJudged, Shares};
use super::source::{Arrays, Subject, find_files, for_each_subject};
use super::{Context, Status};
use crate::ledger::Ledger;
use crate::ml::model::Format;
pub use filing::{Filing, Notice, Out, report};
pub use function::check_function;
use lockstep_reports::{KnownIssues, Record};
use lockstep_targets::catalog::Entry;
use lockstep_targets::stop::Stopped;
use pass::Passes;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// Case files or folders of them, or models: `.tflite` files, and GraphDefs as `.pb` or `.pbtxt`
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    arrays: Arrays,
    /// Also reduce each finding, and write it to this folder with its reproducer
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Run these MLIR passes of TensorFlow or of LiteRT's converter, and compare their output with their input
    #[arg(long, value_name = "PIPELINE", conflicts_with = "out")]
    pass: Option<String>,
    #[command(flatten)]
    min_judged: MinJudged,
}

pub fn run(arguments: &Arguments, context: &mut Context) -> anyhow::Result<Status> {
    context.selector.named(&context.requested)?;
    let (arrays, (files, mut status)) = (arguments.arrays.read()?, find_files(&arguments.paths, context)?);
    let (out, none) = (arguments.out.as_ref().map(|out| Out::new(out, &files)).transpose()?, KnownIssues::default());
    let (mut ledger, mut shares) = (Ledger::new(&none), Shares::new(arguments.min_judged));
    let mut filing = out.as_ref().map(|out| Filing { ledger: &mut ledger, out: Some(out), notice: Notice::Result });
    let passes = arguments.pass.as_ref().map(|pipeline| Passes::find(pipeline, context)).transpose()?;
    for file in &files {
        status = status.max(match (Format::of(file), &passes) {
            (Some(_), Some(_)) => context.refuse(file, None, "--pass takes MLIR, not a model")?,
            (Some(format), None) => model::run(file, format, &arrays, filing.as_mut(), &mut shares, context)?,
            (None, _) => for_each_subject(file, &arrays, context, |subject, context| match &passes {
                Some(passes) => passes.check(subject, &mut shares, context),
                None => check_selected(subject, filing.as_mut(), &mut shares, context),
            })?,
        });
    }
    Ok(shares.conclude(status, context))
}

fn check_selected(
    subject: &Subject,
    filing: Option<&mut Filing>,
    shares: &mut Shares,
    context: &mut Context,
) -> anyhow::Result<Status> {
    let (place, duty) = (subject.place(), duty(subject, context));
    match context.select(&subject.case.targets) {
        Ok(selection) => check_function(subject, &selection.ready, filing, context, |context, record| {
            shares.add(&place, record, duty);
            report(context, record, record.id.is_some())
        }),
        Err(error) if error.is::<Stopped>() => Err(error),
        Err(error) => {
            eprintln!("{}: error: {error:#}", subject.file.display());
            context.print(&subject.record("unsupported").saying(error), "").map(|()| Status::BadInput)
        }
    }
}

/// A target must judge each function if `-t`, the case or the configuration names it.
pub fn duty(subject: &Subject, context: &Context) -> Duty {
    if context.patterns(&subject.case.targets).is_empty() { Duty::Optional } else { Duty::Required }
}

/// Compares one function on each target, in every mode. With a ledger, failures are reduced and filed, and one that is a
/// known issue does not count.
pub fn check(
    subject: &Subject,
    targets: &[Entry],
    ledger: Option<&mut Ledger>,
    context: &mut Context,
    tell: impl FnMut(&Context, &Record) -> anyhow::Result<()>,
) -> anyhow::Result<Status> {
    let mut filing = ledger.map(|ledger| Filing { ledger, out: None, notice: Notice::None });
    check_function(subject, targets, filing.as_mut(), context, tell)
}
