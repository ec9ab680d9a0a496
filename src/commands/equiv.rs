//! `lockstep equiv`.

use super::source::{Arrays, called_with, subjects};
use super::{Context, Status};
use crate::files::read_text;
use anyhow::{Context as _, bail};
use itertools::Itertools;
use lockstep_interp::{Comparison, Equiv, Evaluator, Verdict};
use lockstep_ir::{Case, Float, Literal};
use lockstep_reports::{Difference, Record, Shown};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Arguments {
    /// The original
    before: PathBuf,
    /// The rewritten program, in the same dialect or another
    after: PathBuf,
    /// Let the rewrite keep f32 values in this format
    #[arg(long, value_name = "TYPE")]
    narrow_to: Option<Narrow>,
    /// How many calls to sample; large tensors get fewer
    #[arg(long, value_name = "N", default_value = "256")]
    calls: NonZeroUsize,
    /// Decides the samples
    #[arg(long, value_name = "N", default_value = "0")]
    seed: u64,
    #[command(flatten)]
    arrays: Arrays,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Narrow {
    Bf16,
    F16,
}

pub fn run(arguments: &Arguments, context: &Context) -> anyhow::Result<Status> {
    let narrow_to = arguments.narrow_to.map(|narrow| match narrow {
        Narrow::Bf16 => Float::BF16,
        Narrow::F16 => Float::F16,
    });
    let (calls, seed, forbidden) = (arguments.calls.get(), arguments.seed, context.forbidden);
    let equiv = Equiv { narrow_to, calls, seed, forbidden, ..Equiv::default() };
    let (Some(before), Some(after)) =
        (read(&arguments.before, &arguments.arrays.read()?, context)?, read(&arguments.after, &[], context)?)
    else {
        return Ok(Status::BadInput);
    };
    if before.len() != after.len() {
        let (original, rewritten) = (arguments.before.display(), arguments.after.display());
        bail!("{original} has {} cases, but {rewritten} has {}", before.len(), after.len());
    }
    let mut status = Status::Unchecked;
    for (before, after) in before.into_iter().zip(&after) {
        let originals = subjects(&arguments.before, before);
        let is_alone = originals.iter().map(|original| &original.case.program.entry().name).all_equal();
        for original in &originals {
            let name = &original.case.program.entry().name;
            let namesake = after.program.symbols().get(name.as_str()).copied();
            let Some(function) = namesake.or(is_alone.then(|| after.program.entry_index())) else {
                status = context.refuse(&arguments.after, Some(1), format!("there is no @{name} to compare"))?;
                continue;
            };
            let rewritten = Case { program: after.program.rooted_at(function), ..Case::default() };
            // The original is run first, so what stops a comparison after that is in the rewrite.
            let alone = Evaluator::new(&original.case).evaluate(original.case.program.entry_index(), None);
            let file = if alone.is_ok() { &arguments.after } else { &arguments.before };
            status = status.max(match alone.and_then(|_| equiv.compare(&original.case, &rewritten)) {
                Ok(comparison) => {
                    let (file, line) = (Some(file.display().to_string()), Some(rewritten.program.entry().line));
                    let (record, outcome) = judged(Record { file, line, ..original.record("") }, comparison);
                    context.report(&record).map(|()| outcome)?
                }
                Err(refusal) => context.report_refusal(file, original.record(""), refusal)?,
            });
        }
    }
    Ok(status)
}

/// The cases of a file, unless one is refused.
fn read(file: &Path, arguments: &[Literal], context: &Context) -> anyhow::Result<Option<Vec<Case>>> {
    let cases = lockstep_interp::parse(&read_text(file)?);
    cases.first().with_context(|| format!("{}: there is no function in this file", file.display()))?;
    match cases.into_iter().map(|case| called_with(case?, arguments)).collect() {
        Ok(cases) => Ok(Some(cases)),
        Err(error) => context.refuse(file, Some(error.line), error.message).map(|_| None),
    }
}

/// Fills in a record with what a comparison showed.
pub fn judged(record: Record, Comparison { tally, liberties, counterexample, .. }: Comparison) -> (Record, Status) {
    let (verdict, status) = match counterexample {
        Some(_) => (Verdict::Mismatch, Status::Finding),
        None if tally.agree + tally.legal == 0 => (Verdict::Unspecified, Status::Unchecked),
        None if tally.legal > 0 => (Verdict::Legal, Status::Clean),
        None if tally.unspecified > 0 => (Verdict::Unspecified, Status::Clean),
        None => (Verdict::Agree, Status::Clean),
    };
    let mut record =
        Record { verdict: verdict.to_string(), checks: Some(tally), liberties: liberties.names(), ..record };
    if let Some(example) = counterexample {
        record.evidence.message = (example.inputs.len() > 1).then(|| {
            format!("on replica {}; the inputs of all {} are listed in order", example.replica, example.inputs.len())
        });
        record.evidence.difference = Some(Difference {
            input: Shown::values(&example.inputs.concat()),
            expected: Shown::outcome(&example.before),
            allowed: example.allowed,
            actual: Shown::outcome(&example.after),
        });
    }
    (record, status)
}
