//! `lockstep bisect`.

use super::check::check;
use super::shares::{Duty, MinJudged, Shares};
use super::source::{Subject, subjects};
use super::{Context, Status};
use crate::bisect::{Outcome, Stretch, bisect};
use crate::files::read_text;
use crate::selection::Selector;
use anyhow::{Context as _, bail, ensure};
use itertools::Itertools;
use lockstep_reports::Record;
use lockstep_targets::Sessions;
use lockstep_targets::catalog::{self, Settings};
use lockstep_targets::go::install;
use lockstep_targets::stop::Stopped;
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// A case that fails on some release
    file: PathBuf,
    /// The releases, oldest first: Go versions, GOROOTs or Pythons [default: every Go that `setup` can install]
    #[arg(value_name = "RELEASE")]
    releases: Vec<String>,
}

pub fn run(Arguments { file, releases }: &Arguments, context: &mut Context) -> anyhow::Result<Status> {
    let text = read_text(file)?;
    let cases = match lockstep_interp::parse(&text).into_iter().collect::<Result<Vec<_>, _>>() {
        Ok(cases) => cases,
        Err(error) => return context.refuse(file, Some(error.line), error.message),
    };
    let subjects = cases.into_iter().flat_map(|case| subjects(file, case)).collect_vec();
    let first = subjects.first().with_context(|| format!("{}: there is no function in this file", file.display()))?;
    let patterns = context.patterns(&first.case.targets);
    ensure!(!patterns.is_empty(), "{} has no TARGET line; name a target with -t", file.display());
    let compiler = context.selector.named(&patterns)?[0].target.compiler();
    ensure!(!compiler.is_linked_in, "{} is part of Lockstep, so it has no other releases to try", compiler.name);
    let is_go = compiler.name == "go";
    let are_named = !releases.is_empty();
    let releases = match releases.is_empty() {
        true if is_go => install::releases()?,
        true => bail!("name the Pythons that have each release of {}, oldest first", compiler.name),
        false => releases.clone(),
    };
    if let Some(missing) = releases.iter().find(|it| !(Path::new(it).exists() || is_go && install::is_version(it))) {
        bail!("there is no {} at {missing}", if is_go { "GOROOT" } else { "Python" });
    }

    // A finding's case says which release it was seen on.
    let words = text.split([' ', ',', '\r', '\n']).map(|word| word.trim_end_matches('.')).collect_vec();
    let likely = releases.iter().positions(|release| words.contains(&release.as_str())).collect_vec();
    let mut tested = 0;
    let stretch = bisect(releases.len(), &likely, |at| {
        let (outcome, mut record) = test(&subjects, &releases[at], is_go, context)?;
        tested += usize::from(outcome != Outcome::Skipped);
        record["release"] = releases[at].clone().into();
        let why = record["message"].as_str().filter(|_| outcome == Outcome::Skipped).map(|why| format!(": {why}"));
        let text = format!("{}: {}{}\n", releases[at], format!("{outcome:?}").to_lowercase(), why.unwrap_or_default());
        context.print(&record, text).map(|()| outcome)
    })?;
    match stretch {
        Some(stretch) => conclude(stretch, &releases, context).map(|()| Status::Finding),
        None if tested == 0 => Ok(Status::Unchecked),
        None => {
            let text = format!("none of the {tested} releases that could be tested fails\n");
            let is_short = are_named && tested < releases.len();
            let verdict = if is_short { "unspecified" } else { "agree" };
            context.print(&json!({"verdict": verdict, "first_bad": null, "first_fixed": null}), text)?;
            if is_short {
                eprintln!("error: nothing was judged on {} of the releases that were named", releases.len() - tested);
            }
            Ok(if is_short { Status::Unjudged } else { Status::Clean })
        }
    }
}

/// Runs the case on one release, and gives the record that decides it.
fn test(
    subjects: &[Subject],
    release: &str,
    is_go: bool,
    context: &mut Context,
) -> anyhow::Result<(Outcome, serde_json::Value)> {
    let (mut status, mut decisive) = (Status::Unchecked, None);
    let mut attempt = || {
        let path = if Path::new(release).exists() { release.into() } else { install::borrow(release)? };
        let (goroot, python) = if is_go { (Some(path), None) } else { (None, Some(path)) };
        let settings =
            Settings { goroot, python, lockstep: Some(std::env::current_exe()?), forbidden: context.forbidden };
        (context.selector, context.sessions) =
            (Selector::new(catalog::all(&settings)), Sessions::new(&context.isolation));
        let mut shares = Shares::new(MinJudged::ONE_ELEMENT);
        for subject in subjects {
            let (targets, mut records) = (context.select_for_case(&subject.case.targets)?.ready, Vec::new());
            let own = check(subject, &targets, None, context, |_, record| {
                ensure!(record.verdict != "fail", "the reference does not allow what EXPECT says");
                shares.add(&subject.place(), record, Duty::Required);
                records.push(record.clone());
                Ok(())
            })?;
            if own >= status {
                (status, decisive) = (own, records.into_iter().max_by_key(|it| it.evidence.mode.is_some()));
            }
        }
        // A release is good only if each function was judged on each target.
        match shares.shortfalls().first().filter(|_| status != Status::Finding) {
            Some(shortfall) => bail!("{shortfall}"),
            None => Ok(()),
        }
    };
    match attempt() {
        Ok(()) => {}
        Err(error) if error.is::<Stopped>() => return Err(error),
        Err(error) => {
            (status, decisive) = (Status::Unchecked, Some(Record::new("unsupported").saying(format!("{error:#}"))));
        }
    }
    let outcome = match status {
        Status::Clean => Outcome::Good,
        Status::Finding => Outcome::Bad,
        Status::Unchecked | Status::Unjudged | Status::BadInput => Outcome::Skipped,
    };
    Ok((outcome, serde_json::to_value(decisive.unwrap_or_else(|| Record::new("unsupported")))?))
}

fn conclude(stretch: Stretch, releases: &[String], context: &Context) -> anyhow::Result<()> {
    let Stretch { last_good, first_bad, last_bad, first_fixed } = stretch;
    let name = |at: usize| &releases[at];
    let skipped = |from: usize, to: usize| match &releases[from..to] {
        [] => String::new(),
        between => format!(" (could not test {})", between.join(", ")),
    };
    let began = match last_good {
        Some(good) => format!("{}, after {}{}", name(first_bad), name(good), skipped(good + 1, first_bad)),
        None => format!("{} or earlier{}", name(first_bad), skipped(0, first_bad)),
    };
    let ended = match first_fixed {
        Some(fixed) => format!("{}, after {}{}", name(fixed), name(last_bad), skipped(last_bad + 1, fixed)),
        None => format!("none; {} still fails{}", name(last_bad), skipped(last_bad + 1, releases.len())),
    };
    let record = json!({
        "verdict": "bisected", "last_good": last_good.map(name), "first_bad": name(first_bad),
        "last_bad": name(last_bad), "first_fixed": first_fixed.map(name),
    });
    context.print(&record, format_args!("\nfirst bad:    {began}\nfirst fixed:  {ended}\n"))
}
