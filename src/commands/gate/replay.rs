//! The gate's replay of the corpus, which also finds the known issues that have stopped failing.

use super::{Context, Work};
use crate::books::Stage;
use crate::commands::check::check;
use crate::commands::source::subjects;
use crate::files::read_text;
use anyhow::{anyhow, ensure};
use itertools::Itertools;
use lockstep_ir::Case;
use lockstep_reports::{KnownIssues, Record, Replayed};
use lockstep_targets::catalog::Entry;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Each file, with its cases.
pub type Corpus = Vec<(PathBuf, Vec<Case>)>;

/// The user's cases, and the built-in ones of the known issues for which the user has none.
pub fn corpus(context: &Context, known: &KnownIssues) -> anyhow::Result<Corpus> {
    let (folder, mut texts) = (context.configuration.corpus(), Vec::new());
    ensure!(folder.is_dir() || context.configuration.corpus.is_none(), "the corpus {} is no folder", folder.display());
    for entry in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter(|_| folder.is_dir()) {
        let path = entry?.into_path();
        if path.extension() == Some("mlir".as_ref()) {
            texts.push((read_text(&path)?, path));
        }
    }
    for &(path, text) in crate::BUILT_IN_CASES {
        let id = name(path.as_ref());
        if known.issues.iter().any(|issue| issue.id == id) && texts.iter().all(|(_, own)| name(own) != id) {
            texts.push((text.into(), path.replacen("corpora", "built-in", 1).into()));
        }
    }
    let parse = |(text, path): (String, PathBuf)| {
        let cases = lockstep_interp::parse(&text).into_iter().try_collect();
        let cases: Vec<_> = cases.map_err(|error| anyhow!("{}:{}: {}", path.display(), error.line, error.message))?;
        ensure!(!cases.is_empty(), "{}:1: there is no function in this file", path.display());
        Ok((path, cases))
    };
    texts.into_iter().map(parse).collect()
}

/// A known issue's case has its ID for a name.
fn name(path: &Path) -> &str {
    path.file_stem().and_then(|stem| stem.to_str()).unwrap_or_default()
}

pub fn replay(work: &mut Work, corpus: &Corpus) -> anyhow::Result<()> {
    let (shard, known, targets) = (work.books.run.shard, work.known, work.targets);
    let applies = |id: &str, entry: &Entry| {
        known
            .issues
            .iter()
            .any(|it| it.id == id && it.has_symptom() && it.applies_to(entry.target.name(), &entry.target.version()))
    };
    for ((path, cases), number) in corpus.iter().zip(0..).filter(|(_, number)| shard.takes(*number)) {
        if work.keeper.is_interrupted() {
            break;
        }
        work.books.ledger.place = Stage::Replay.at(number);
        let (id, mut records) = (name(path), replay_file(work, path, cases, None)?);
        let is_affected = |label: &String| targets.iter().any(|entry| entry.label == *label && applies(id, entry));
        let affected = records.iter().filter(|record| record.target.as_ref().is_some_and(is_affected)).collect_vec();
        let is_right = |record: &&Record| ["agree", "legal"].contains(&&*record.verdict);
        let has_stopped = affected.iter().any(is_right) && affected.iter().all(|record| record.id.is_none());
        let only_with = known.issues.iter().filter(|issue| issue.id == id).find_map(|issue| issue.only_with.as_ref());
        if let Some(needed) = only_with.filter(|_| has_stopped) {
            work.gate().unchecked.push(format!("whether {id} still fails: it does not here, but it needs {needed}"));
        } else if has_stopped {
            let text = format!("known issue {id} no longer fails: remove its entry, or list it under `fixed`\n");
            let record = Record { id: Some(id.into()), file: Some(path.display().to_string()), ..Record::new("fixed") };
            work.keeper.progress.suspend(|| work.context.print(&record, text))?;
            work.gate().fixed.push(id.into());
        } else if affected.is_empty() && targets.iter().any(|entry| applies(id, entry)) {
            // The case was made for another target, so it shows that the issue is there, but not that it is gone.
            let stand_in = targets.iter().find(|entry| applies(id, entry));
            records.extend(replay_file(work, path, cases, stand_in)?);
            if records.iter().all(|record| record.id.is_none()) {
                work.gate().unchecked.push(format!("whether {id} still fails: its case is for other targets"));
            }
        }
        work.gate().replayed.extend(records.into_iter().map(|record| Replayed {
            file: path.display().to_string(),
            target: record.target.unwrap_or_default(),
            message: record.evidence.message.filter(|_| record.verdict == "unsupported"),
            verdict: record.verdict,
            id: record.id,
        }));
    }
    let has_no_case = |id: &&String| corpus.iter().all(|(path, _)| name(path) != *id);
    let caseless = known.issues.iter().filter(|issue| issue.has_symptom()).map(|issue| &issue.id).filter(has_no_case);
    let caseless = caseless.filter(|id| targets.iter().any(|entry| applies(id, entry)));
    work.gate().unchecked.extend(caseless.map(|id| format!("whether {id} still fails: there is no {id}.mlir")));
    Ok(())
}

/// Runs each case on those of the gate's targets that it names, or on all if it names none; or else `only` on one.
fn replay_file(work: &mut Work, path: &Path, cases: &[Case], only: Option<&Entry>) -> anyhow::Result<Vec<Record>> {
    let mut records = Vec::new();
    for subject in cases.iter().flat_map(|case| subjects(path, case.clone())) {
        let named = work.context.selector.named(&subject.case.targets);
        let named = named.map_err(|error| anyhow!("{}: {error}", path.display()))?;
        let is_named = |entry: &&Entry| named.iter().any(|other| other.target.name() == entry.target.name());
        let targets =
            only.map_or_else(|| work.targets.iter().filter(is_named).cloned().collect(), |it| vec![it.clone()]);
        check(&subject, &targets, Some(&mut work.books.ledger), work.context, |_, record| {
            ensure!(record.verdict != "fail", "{}", record.to_string().trim_end());
            records.push(record.clone());
            Ok(())
        })?;
        work.announce()?;
    }
    Ok(records)
}
