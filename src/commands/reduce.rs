//! `lockstep reduce`.

use super::check::{Filing, Notice, Out, check_function, duty};
use super::shares::{MinJudged, Shares};
use super::source::subjects;
use super::{Context, Status};
use crate::files::{decode, read_bytes};
use crate::harness::Decoder;
use crate::ledger::Ledger;
use itertools::Itertools;
use lockstep_ir::Case;
use lockstep_reports::{KnownIssues, Record};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// A case, or an artifact of `cargo fuzz`
    file: PathBuf,
    /// Also write each finding to this folder, with its reproducer
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

pub fn run(Arguments { file, out }: &Arguments, context: &mut Context) -> anyhow::Result<Status> {
    let bytes = read_bytes(file)?;
    let out = out.as_ref().map(|out| Out::new(out, std::slice::from_ref(file))).transpose()?;
    let cases = match lockstep_interp::parse(&decode(&bytes)).into_iter().collect::<Result<Vec<_>, _>>() {
        Ok(cases) if !cases.is_empty() => cases,
        _ if file.extension().is_none() => artifact_cases(file, &bytes, context)?,
        Ok(_) => return context.refuse(file, Some(1), "there is no function in this file"),
        Err(error) => return context.refuse(file, Some(error.line), error.message),
    };
    let (none, mut status) = (KnownIssues::default(), Status::Unchecked);
    let (mut ledger, mut shares) = (Ledger::new(&none), Shares::new(MinJudged::ONE_ELEMENT));
    let mut filing = Filing { ledger: &mut ledger, out: out.as_ref(), notice: Notice::Aside };
    for subject in cases.into_iter().flat_map(|case| subjects(file, case)) {
        let (targets, duty) = (context.select(&subject.case.targets)?.ready, duty(&subject, context));
        let tell = |context: &Context, record: &Record| {
            shares.add(&subject.place(), record, duty);
            // Of the records, only a broken expectation is shown. The findings follow as cases.
            if record.target.is_none() { context.report(record) } else { Ok(()) }
        };
        status = status.max(check_function(&subject, &targets, Some(&mut filing), context, tell)?);
    }
    for (position, finding) in ledger.findings.iter().enumerate() {
        eprint!("{}\n{}", finding.headline(), finding.evidence);
        let record = Record { file: Some(file.display().to_string()), ..finding.record() };
        context
            .print(&record, format_args!("{}{}", if position == 0 { "" } else { "\n// -----\n\n" }, finding.case))?;
    }
    let status = shares.conclude(status, context);
    if status == Status::Clean {
        eprintln!("{}: nothing fails, so there is nothing to reduce", file.display());
    }
    Ok(status)
}

/// The same bytes mean another program for each compiler. `cargo fuzz` names the folder after it; otherwise all are tried.
fn artifact_cases(file: &Path, bytes: &[u8], context: &Context) -> anyhow::Result<Vec<Case>> {
    let entries = context.selector.named(&context.requested)?;
    let compilers = entries.iter().unique_by(|entry| entry.target.compiler().name).collect_vec();
    let folder = file.parent().and_then(Path::file_name);
    let named =
        compilers.iter().copied().filter(|entry| folder == Some(entry.target.compiler().name.as_ref())).collect_vec();
    let linked_in = compilers.into_iter().filter(|entry| entry.target.compiler().is_linked_in).collect();
    Ok(if named.is_empty() { linked_in } else { named }
        .into_iter()
        .map(|entry| Decoder::new(entry).case(bytes))
        .collect())
}
