//! `lockstep accept`.

use super::{Context, Status};
use crate::files::read_text;
use anyhow::{Context as _, bail, ensure};
use itertools::Itertools;
use lockstep_reports::{Finding, Issue, KNOWN_FORMAT, KnownIssues, Record, Refutation, RunFolder, write_whole};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// A finding's folder, or the ID of a finding or a refuted rule in the run
    #[arg(value_name = "FINDING")]
    finding: PathBuf,
    /// What is wrong
    #[arg(long, value_name = "TEXT", required_unless_present = "link")]
    reason: Option<String>,
    /// The upstream report
    #[arg(long, value_name = "URL")]
    link: Option<String>,
    /// The folder of the run, for an ID
    #[arg(long, value_name = "DIR", default_value = "lockstep-out")]
    run: PathBuf,
}

pub fn run(arguments: &Arguments, context: &Context) -> anyhow::Result<Status> {
    let (given, id) = (&arguments.finding, arguments.finding.to_string_lossy());
    let folder = match given.parent().filter(|_| given.is_file()) {
        Some(parent) => parent.into(),
        None if given.is_dir() => given.clone(),
        None => arguments.run.join("findings").join(given),
    };
    let finding = folder.exists().then(|| RunFolder::read_finding(&folder)).transpose()?;
    let run = RunFolder::read(&if finding.is_some() { folder.join("../..") } else { arguments.run.clone() });
    let refutations = run.ok().and_then(|(run, _)| run.gate).unwrap_or_default().refutations;
    let named = refutations.iter().find(|refutation| refutation.id == id);
    // A rule and the finding that is blamed on it are one cause.
    let belongs = |it: &&Refutation| {
        finding.as_ref().is_some_and(|finding| it.explains(finding))
            || named.is_some_and(|named| named.rule.is_beside(&it.rule))
    };
    let rules = refutations.iter().filter(|it| !it.known).filter(belongs).collect_vec();
    match &finding {
        Some(finding) => accept_finding(finding, &refutations, arguments, context)?,
        None if rules.is_empty() => bail!("there is no new finding `{id}` in {}", arguments.run.display()),
        None => {}
    }
    if !rules.is_empty() {
        accept_rules(
            finding.as_ref().map_or(&id, |finding| &finding.id),
            &rules,
            finding.is_some(),
            arguments,
            context,
        )?;
    }
    Ok(Status::Clean)
}

/// Copies its case into the corpus, and lists the narrowest entry that matches it.
fn accept_finding(
    finding: &Finding,
    refutations: &[Refutation],
    arguments: &Arguments,
    context: &Context,
) -> anyhow::Result<()> {
    let Finding { id, verdict, case: text, .. } = finding;
    ensure!(!finding.undecided, "{id} was not reduced, so its cause is open: run the gate again");
    ensure!(context.known_issues()?.issues.iter().all(|issue| issue.id != *id), "{id} is a known issue already");
    let targets = context.selector.named(&finding.failing)?.iter().map(|it| it.target.name().to_owned()).collect_vec();
    // With several suspects, naming them all could hide the others' faults. The alternatives of one line share its fault.
    let culprit = finding.blamed_rules().iter().exactly_one().ok();
    let alternatives =
        refutations.iter().map(|it| &it.rule).filter(|rule| culprit.is_some_and(|it| it.is_beside(rule)));
    let rules = culprit.into_iter().chain(alternatives).collect_vec();
    let program = lockstep_interp::parse(text).into_iter().next().context("the finding has no case")??.program;
    let mut issue = Issue::narrowest(finding, &program, &targets, &rules)?;
    (issue.reason, issue.link) = (arguments.reason.clone().unwrap_or_default(), arguments.link.clone());
    let (list, compiler) = (context.known_file(), targets[0].split('/').next().unwrap_or_default());
    let listed = extended(&list, KNOWN_FORMAT, &issue)?;
    KnownIssues::parse(&listed, &list.display().to_string())?;
    let case = context.configuration.corpus().join(compiler).join(format!("{id}.mlir"));
    ensure!(!case.exists() || read_text(&case)? == *text, "{} has another case: move it away first", case.display());
    replace(&case, text)?;
    replace(&list, &listed)?;
    let record = Record {
        id: Some(id.clone()),
        known: Some(true),
        file: Some(case.display().to_string()),
        ..Record::new(verdict)
    };
    context.print(
        &record,
        format_args!("accepted {id}: wrote {}, and listed it in {}\n", case.display(), list.display()),
    )?;
    if !finding.variations.is_empty() && rules.is_empty() {
        eprintln!(
            "note: other programs were filed with {id}. Any that this entry does not describe will be new findings"
        );
    }
    Ok(())
}

fn accept_rules(
    id: &str,
    rules: &[&Refutation],
    is_confirmed: bool,
    arguments: &Arguments,
    context: &Context,
) -> anyhow::Result<()> {
    let issue = lockstep_rules::KnownIssue {
        id: id.into(),
        status: if is_confirmed { lockstep_rules::Status::Confirmed } else { lockstep_rules::Status::Latent },
        reason: arguments.reason.clone().unwrap_or_default(),
        upstream: arguments.link.iter().cloned().collect(),
        rules: rules.iter().map(|it| it.rule.fingerprint.clone()).collect(),
    };
    ensure!(context.known_rules()?.issues.iter().all(|known| known.id != id), "{id} is a known issue already");
    let list = context.known_rules_file();
    replace(&list, &extended(&list, 1, &issue)?)?;
    let record = Record { id: Some(id.into()), known: Some(true), ..Record::new("refuted") };
    let line = |it: &&Refutation| {
        format!("accepted {}: listed {}:{} in {}\n", it.id, it.rule.file, it.rule.line, list.display())
    };
    context.print(&record, rules.iter().map(line).join(""))
}

/// The text of a list with one more entry. What is there stays as it was written, and a new list gets this `version`.
fn extended(list: &Path, version: u32, issue: &impl Serialize) -> anyhow::Result<String> {
    let before = if list.exists() { read_text(list)? } else { format!("version = {version}") };
    Ok(format!("{}\n\n{}", before.trim_end(), toml::to_string(&BTreeMap::from([("issue", [issue])]))?))
}

fn replace(path: &Path, text: &str) -> anyhow::Result<()> {
    let path = if path.exists() { &path.canonicalize()? } else { path };
    write_whole(path.parent().unwrap_or(path), path.file_name().unwrap_or_default(), text)
}
