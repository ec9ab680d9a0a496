//! `lockstep report` and `lockstep merge`.

use super::fuzz::report_totals;
use super::{Context, Status, keeper};
use crate::books::Books;
use itertools::Itertools;
use lockstep_reports::{Finding, Record, Report, Run, RunFolder, RunVerdict, Standing};
use serde_json::json;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// The folder of a run
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    previous: Previous,
}

#[derive(clap::Args)]
pub struct MergeArguments {
    /// The folders of all shards of a run, or of whole runs with different seeds
    #[arg(required = true, value_name = "DIR")]
    folders: Vec<PathBuf>,
    /// Where to write the joined run and its reports
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    previous: Previous,
}

#[derive(clap::Args)]
pub struct Previous {
    /// Show what has changed since the run in this folder
    #[arg(long, value_name = "DIR")]
    previous: Option<PathBuf>,
}

impl MergeArguments {
    /// Withdraws the verdict that is in the folder to be written, unless that is one of those to be read.
    pub fn supersede(&self) -> anyhow::Result<()> {
        let is_read = self.folders.iter().any(|folder| folder.canonicalize().ok() == self.out.canonicalize().ok());
        if is_read { Ok(()) } else { keeper::supersede(&self.out) }
    }
}

impl Previous {
    pub fn read(&self) -> anyhow::Result<Option<Run>> {
        self.previous.as_deref().map(|path| Ok(RunFolder::read(path)?.0)).transpose()
    }
}

/// Writing the reports is all that is asked, so the run's findings are not this command's. Its account is.
pub fn run(arguments: &Arguments, context: &mut Context) -> anyhow::Result<Status> {
    let ((run, findings), previous) = (RunFolder::read(&arguments.folder)?, arguments.previous.read()?);
    publish(&run, &findings, previous.as_ref(), &RunFolder::create(&arguments.folder)?, context).map(|_| Status::Clean)
}

pub fn merge(arguments: &MergeArguments, context: &mut Context) -> anyhow::Result<Status> {
    let read =
        |path: &PathBuf| RunFolder::read(path).map(|(run, findings)| (path.display().to_string(), run, findings));
    let (known, previous) = (context.known_issues()?, arguments.previous.read()?);
    let books = Books::merge(arguments.folders.iter().map(read).try_collect()?, &known)?;
    let (run, folder) = (books.snapshot(), RunFolder::create(&arguments.out)?);
    for finding in &books.ledger.findings {
        folder.write_finding(finding)?;
        let file = Some(folder.case_path(finding).display().to_string());
        context.print(&Record { file, ..finding.record() }, format_args!("{}\n", finding.headline()))?;
    }
    folder.write_run(&run)?;
    report_totals(&run.summary, context)?;
    publish(&run, &books.ledger.findings, previous.as_ref(), &folder, context)
}

/// Writes a run's reports, and gives its verdict.
pub fn publish(
    run: &Run,
    findings: &[Finding],
    previous: Option<&Run>,
    folder: &RunFolder,
    context: &mut Context,
) -> anyhow::Result<Status> {
    let (report, page) =
        (Report::new(run, findings, &context.known_issues()?, previous), folder.path().join("report.html"));
    report.write(folder)?;
    let RunVerdict { verdict, headline, .. } = &report.outcome;
    let record = json!({"verdict": verdict, "message": headline, "file": page.display().to_string()});
    context.print(&record, format_args!("{verdict}: {headline}. See {}\n", page.display()))?;
    Ok(conclude(run, findings, context))
}

/// Makes a run's account the command's, and gives the status that goes with its verdict.
pub fn conclude(run: &Run, findings: &[Finding], context: &mut Context) -> Status {
    context.account = run.account(findings);
    match run.verdict(findings).verdict {
        Standing::Green => Status::Clean,
        Standing::Red => Status::Finding,
        Standing::Incomplete => Status::Unjudged,
    }
}
