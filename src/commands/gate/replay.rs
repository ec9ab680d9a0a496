//! The gate's replay of the corpus, which also finds the known issues that have stopped failing.

use super::{Context, Work};
use crate::books::Stage;
use crate::commands::check::check;
use crate::commands::source::subjects;
use crate::files::{is_case, read_text};
use anyhow::{anyhow, ensure};
use itertools::Itertools;
use lockstep_ir::Case;
use lockstep_reports::{KnownIssues, Record, Replayed};
use lockstep_targets::catalog::Entry;
use lockstep_targets::stop;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// The files to replay, the user's first.
pub type Corpus = Vec<File>;

pub struct File {
    path: PathBuf,
    cases: Vec<Case>,
    is_built_in: bool,
}

/// The user's cases, and the built-in ones of the known issues for which the user has none.
pub fn corpus(context: &Context, known: &KnownIssues) -> anyhow::Result<Corpus> {
    let (folder, mut texts) = (context.configuration.corpus(), Vec::new());
    ensure!(folder.is_dir() || context.configuration.corpus.is_none(), "the corpus {} is no folder", folder.display());
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter(|_| folder.is_dir()) {
        let path = entry?.into_path();
        if is_case(&path) {
            texts.push((read_text(&path)?, path));
        }
    }
    let own = texts.len();
    for &(path, text) in crate::BUILT_IN_CASES {
        let id = name(path.as_ref());
        if known.issues.iter().any(|issue| issue.id == id) && texts.iter().all(|(_, own)| name(own) != id) {
            texts.push((text.into(), path.replacen("corpora", "built-in", 1).into()));
        }
    }
    let parse = |(position, (text, path)): (usize, (String, PathBuf))| {
        let cases = lockstep_interp::parse(&text).into_iter().try_collect();
        let cases: Vec<_> = cases.map_err(|error| anyhow!("{}:{}: {}", path.display(), error.line, error.message))?;
        ensure!(!cases.is_empty(), "{}:1: there is no function in this file", path.display());
        Ok(File { path, cases, is_built_in: position >= own })
    };
    texts.into_iter().enumerate().map(parse).collect()
}

/// A known issue's case has its ID for a name.
fn name(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

/// A green gate needs all of the user's cases. The built-in ones only show which known issues are still there, so they get
/// half of the time left, in an order that the seed decides.
pub fn replay(work: &mut Work, corpus: &Corpus) -> anyhow::Result<()> {
    let (shard, known) = (work.books.run.shard, work.known);
    let files = corpus.iter().zip(0..).filter(|(_, number)| shard.takes(*number));
    let (mut built_in, own): (Vec<_>, Vec<_>) = files.partition(|(file, _)| file.is_built_in);
    for (file, number) in own {
        work.books.ledger.place = Stage::Replay.at(number);
        work.require(&format!("the case {}", file.path.display()), |work| examine(work, file))?;
    }
    let deadline = work.keeper.deadline.half();
    if deadline.end().is_some() {
        fastrand::Rng::with_seed(work.books.run.plan.seed).shuffle(&mut built_in);
    }
    for (file, number) in built_in {
        work.books.ledger.place = Stage::Replay.at(number);
        let is_done = !deadline.is_over() && stop::attempt(deadline.for_reducing(), || examine(work, file))?.is_some();
        if !is_done && !affected(work, name(&file.path)).is_empty() {
            cannot_tell(work, name(&file.path), "its case was not replayed in time");
        }
    }
    for id in known.issues.iter().map(|issue| &issue.id).unique() {
        if corpus.iter().all(|file| name(&file.path) != id) && !affected(work, id).is_empty() {
            cannot_tell(work, id, &format!("there is no {id}.mlir"));
        }
    }
    Ok(())
}

/// The gate's targets on which a known issue is expected to fail.
fn affected<'a>(work: &Work<'a>, id: &str) -> Vec<&'a Entry> {
    let issues = work.known.issues.iter().filter(|issue| issue.id == id && issue.has_symptom());
    let applies = |entry: &&Entry| issues.clone().any(|it| it.applies_to(entry.target.name(), &entry.target.version()));
    work.targets.iter().filter(applies).collect()
}

fn cannot_tell(work: &mut Work, id: &str, reason: &str) {
    work.gate().unchecked.push(format!("whether {id} still fails: {reason}"));
}

/// Replays a file. If it is the case of a known issue, that may turn out to be fixed.
fn examine(work: &mut Work, file: &File) -> anyhow::Result<()> {
    let (id, path) = (name(&file.path), file.path.display().to_string());
    let (affected, mut records) = (affected(work, id), replay_file(work, file, None)?);
    let on = |entry: &&Entry| records.iter().filter(|it| it.target.as_ref() == Some(&entry.label)).collect_vec();
    let runs = affected.iter().map(on).filter(|records| !records.is_empty()).collect_vec();
    if runs.is_empty() && !affected.is_empty() {
        // The case was made for another target, so it shows that the issue is there, but not that it is gone.
        records.extend(replay_file(work, file, Some(affected[0]))?);
        if records.iter().all(|record| record.id.is_none()) {
            cannot_tell(work, id, "its case is for other targets");
        }
    } else if !runs.is_empty() && runs.iter().flatten().all(|record| record.id.is_none()) {
        // Any function of the case may be the one that failed.
        let is_right =
            |record: &&Record| ["agree", "legal"].contains(&&*record.verdict) && why_unjudged(record).is_none();
        let only_with = work.known.issues.iter().filter(|it| it.id == id).find_map(|issue| issue.only_with.as_ref());
        match only_with {
            _ if !runs.iter().any(|on_one| on_one.iter().all(is_right)) => {
                cannot_tell(work, id, "its case was not judged")
            }
            Some(needed) => cannot_tell(work, id, &format!("it does not here, but it needs {needed}")),
            None => {
                let text = format!("known issue {id} no longer fails: remove its entry, or list it under `fixed`\n");
                let record = Record { id: Some(id.into()), file: Some(path.clone()), ..Record::new("fixed") };
                work.keeper.progress.suspend(|| work.context.print(&record, text))?;
                work.gate().fixed.push(id.into());
            }
        }
    }
    work.gate().replayed.extend(records.into_iter().map(|record| Replayed {
        file: path.clone(),
        message: why_unjudged(&record),
        target: record.target.unwrap_or_default(),
        verdict: record.verdict,
        id: record.id,
    }));
    Ok(())
}

/// Why a record that is no failure is no pass either, if it is not.
fn why_unjudged(record: &Record) -> Option<String> {
    let is_judged = record.elements.is_some_and(|elements| elements.judged > 0);
    let reason = || record.evidence.message.clone().unwrap_or_else(|| "no result could be judged".into());
    (record.id.is_none() && !is_judged).then(reason)
}

/// Runs each case on those of the gate's targets that it names, or on all if it names none; or else `only` on one.
fn replay_file(work: &mut Work, file: &File, only: Option<&Entry>) -> anyhow::Result<Vec<Record>> {
    let (File { path, cases, is_built_in }, mut records) = (file, Vec::new());
    for subject in cases.iter().flat_map(|case| subjects(path, case.clone())) {
        let named = work.context.selector.named(&subject.case.targets);
        let named = named.map_err(|error| anyhow!("{}: {error}", path.display()))?;
        let is_named = |entry: &&Entry| named.iter().any(|other| other.target.name() == entry.target.name());
        let targets: Vec<_> =
            only.map_or_else(|| work.targets.iter().filter(is_named).cloned().collect(), |it| vec![it.clone()]);
        if targets.is_empty() && !is_built_in {
            let (function, named) = (&subject.case.program.entry().name, subject.case.targets.join(", "));
            work.gate().unchecked.push(format!("@{function} in {}: it is for {named}", path.display()));
        }
        check(&subject, &targets, Some(&mut work.books.ledger), work.context, |_, record| {
            ensure!(record.verdict != "fail", "{}", record.to_string().trim_end());
            records.push(record.clone());
            Ok(())
        })?;
        work.announce()?;
    }
    Ok(records)
}
