//! `lockstep check`.

mod model;
mod pass;

use super::eval::broken_expectation;
use super::source::{Arrays, Subject, for_each_subject};
use super::{Context, Status};
use crate::compare::{Comparison, compare_thoroughly};
use crate::ledger::Ledger;
use crate::lowering::{Lowering, Obstacle};
use crate::ml::blame;
use crate::ml::model::Format;
use crate::triage::reduce;
use itertools::Itertools;
use lockstep_interp::{Contract, Tally, Trial, Verdict, has_tensors};
use lockstep_reports::{KnownIssues, Record, RunFolder};
use lockstep_targets::Job;
use lockstep_targets::catalog::Entry;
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
}

pub fn run(arguments: &Arguments, context: &mut Context) -> anyhow::Result<Status> {
    context.selector.named(&context.requested)?;
    let (folder, none) = (arguments.out.as_deref().map(RunFolder::for_findings).transpose()?, KnownIssues::default());
    let mut ledger = folder.is_some().then(|| Ledger::new(&none));
    let (arrays, mut status) = (arguments.arrays.read()?, Status::Unchecked);
    let passes = arguments.pass.as_ref().map(|pipeline| Passes::find(pipeline, context)).transpose()?;
    for path in &arguments.paths {
        status = status.max(match (Format::of(path).filter(|_| !path.is_dir()), &passes) {
            (Some(_), Some(_)) => context.refuse(path, None, "--pass takes MLIR, not a model")?,
            (Some(format), None) => model::run(path, format, &arrays, ledger.as_mut(), context)?,
            (None, _) => {
                for_each_subject(std::slice::from_ref(path), &arrays, context, |subject, context| match &passes {
                    Some(passes) => passes.check(subject, context),
                    None => check_selected(subject, ledger.as_mut(), context),
                })?
            }
        });
    }
    if let Some((folder, ledger)) = folder.zip(ledger) {
        ledger.findings.iter().try_for_each(|finding| folder.write_finding(finding))?;
    }
    Ok(status)
}

fn check_selected(subject: &Subject, ledger: Option<&mut Ledger>, context: &mut Context) -> anyhow::Result<Status> {
    match context.select_for_case(&subject.case.targets) {
        Ok(selection) => check(subject, &selection.ready, ledger, context, Context::report),
        Err(error) => {
            eprintln!("{}: error: {error:#}", subject.file.display());
            context.print(&subject.record("unsupported").saying(error), "").map(|()| Status::BadInput)
        }
    }
}

/// Compares one function on each target, in every mode. With a ledger, failures are reduced and filed, and one that is a
/// known issue does not count.
pub fn check(
    subject: &Subject,
    targets: &[Entry],
    mut ledger: Option<&mut Ledger>,
    context: &mut Context,
    mut tell: impl FnMut(&Context, &Record) -> anyhow::Result<()>,
) -> anyhow::Result<Status> {
    let mut status = Status::Unchecked;
    for (_, entries) in &targets.iter().chunk_by(|entry| entry.target.compiler().contract.name) {
        let (entries, program) = (entries.collect_vec(), &subject.case.program);
        let compiler = entries[0].target.compiler();
        let is_lowered = has_tensors(program) && compiler.dialects.is_empty();
        let trials = subject.trials(if is_lowered { Contract::of_dialect(program) } else { compiler.contract });
        let prepared = trials.map_err(Obstacle::from).and_then(|trials| {
            Ok((is_lowered.then(|| Lowering::new(&trials, compiler.contract)).transpose()?, trials))
        });
        let (lowering, trials) = match prepared {
            Ok(prepared) => prepared,
            Err(obstacle) => {
                let record = match obstacle {
                    Obstacle::Unsupported(why) => subject.unsupported(&why),
                    Obstacle::OwnFault(fault) => {
                        status = Status::BadInput;
                        subject.record("unsupported").saying(fault)
                    }
                };
                let on = |entry: &Entry| Record { target: Some(entry.label.clone()), ..record.clone() };
                entries.iter().try_for_each(|entry| tell(context, &on(entry)))?;
                continue;
            }
        };
        for record in (0..subject.case.calls.len()).filter_map(|row| broken_expectation(subject, &trials[0], row)) {
            tell(context, &record)?;
            status = status.max(Status::Finding);
        }
        for entry in entries {
            let (trial, comparison) = match &lowering {
                Some(lowering) => lowering.compare(&mut context.sessions, &*entry.target)?,
                None => compare_thoroughly(&mut context.sessions, &*entry.target, &trials)?,
            };
            let (judgement, is_finding) = (&comparison.judgement, comparison.verdict().is_finding());
            let mut record = Record {
                target: Some(entry.label.clone()),
                checks: Some(judgement.tally),
                liberties: judgement.liberties.names(),
                evidence: comparison.evidence(&*entry.target, trial),
                ..subject.record(judgement.verdict)
            };
            if lowering.is_some() && record.evidence.difference.is_some() {
                // The values are those of a piece of scalar code. Only a finding needs them, and then where they are from.
                let lines = trial.program.ops().map(|op| op.line).filter(|&line| line > 0).sorted().dedup().join(", ");
                record = record.saying(format!("in the scalar code for line {lines}; --out reduces it to a case"));
                record.evidence = if is_finding { record.evidence } else { Default::default() };
            }
            if trials[0].endless > 0 && record.evidence.message.is_none() {
                record =
                    record.saying(format!("{} generated inputs ran too long, and are unchecked", trials[0].endless));
            }
            if is_finding {
                let job = Job { program: &trial.program, inputs: &trial.inputs.select(&[judgement.row]), mode: 0 };
                record.blame = blame::of_finding(entry, job, &comparison.actual);
                let fault = record.blame.as_ref().map(|blame| format!("the {} is at fault", blame.pass));
                record.evidence.message = record.evidence.message.or(fault);
            }
            if let Some(ledger) = ledger.as_deref_mut().filter(|_| is_finding) {
                file_finding(&mut record, (trial, &comparison), entry, targets, ledger, context)?;
            }
            tell(context, &record)?;
            status = status.max(status_of(&record, judgement.verdict, judgement.tally));
        }
    }
    Ok(status)
}

/// Reduces a failure and files it, and notes in its record where.
fn file_finding(
    record: &mut Record,
    failure: (&Trial, &Comparison),
    entry: &Entry,
    targets: &[Entry],
    ledger: &mut Ledger,
    context: &mut Context,
) -> anyhow::Result<()> {
    let reduced = reduce(&mut context.sessions, &*entry.target, &[failure], ledger.known)?;
    let index = ledger.file(&mut context.sessions, entry, &reduced[0], targets)?.index;
    (record.id, record.known) = (Some(ledger.findings[index].id.clone()), Some(ledger.findings[index].known));
    record.flaky = ledger.findings[index].flaky;
    Ok(())
}

fn status_of(record: &Record, verdict: Verdict, tally: Tally) -> Status {
    match verdict.is_finding() {
        true if record.known != Some(true) && !record.flaky => Status::Finding,
        false if tally.checks() == 0 => Status::Unchecked,
        _ => Status::Clean,
    }
}
