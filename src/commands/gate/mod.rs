//! `lockstep gate`.

mod replay;
mod rules;

use super::keeper::Keeper;
use super::report::{Previous, publish};
use super::{Context, Status, fuzz};
use crate::books::{Books, Stage};
use crate::selection::Selection;
use crate::sweep::Conformance;
use anyhow::bail;
use lockstep_reports::{Gate, KnownIssues};
use lockstep_targets::Sessions;
use lockstep_targets::catalog::Entry;
use std::time::Instant;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    run: fuzz::Arguments,
    #[command(flatten)]
    previous: Previous,
}

/// What each stage works with.
struct Work<'a> {
    context: &'a mut Context,
    targets: &'a [Entry],
    known: &'a KnownIssues,
    keeper: Keeper,
    books: Books<'a>,
}

pub fn run(arguments: &Arguments, context: &mut Context) -> anyhow::Result<Status> {
    let (known, selection, previous) = (context.known_issues()?, context.select(&[])?, arguments.previous.read()?);
    if !context.patterns(&[]).is_empty() {
        require_every_architecture(&selection)?;
    }
    let (corpus, settings) = (replay::corpus(context, &known)?, &context.configuration.gate);
    let run = fuzz::Arguments { jobs: arguments.run.jobs.or(settings.jobs), ..arguments.run.clone() };
    let checks = (settings.rules, settings.coverage, settings.sweep, context.forbidden.names());
    let digest = format!("gate {checks:?} {:?}", context.known_rules()?);
    let (keeper, books) = Keeper::open(&run, settings.time, &digest, &selection, &known)?;
    let mut work = Work { context, targets: &selection.ready, known: &known, keeper, books };

    for stage in [Stage::Rules, Stage::Replay, Stage::Sweep].into_iter().skip(work.gate().stages) {
        work.announce()?;
        work.keeper.save(&work.books)?;
        work.keeper.progress.set_message(format!("{stage:?}").to_lowercase());
        match stage {
            Stage::Rules => rules::check(&mut work)?,
            Stage::Replay => replay::replay(&mut work, &corpus)?,
            _ => work.sweep()?,
        }
        if work.keeper.is_interrupted() {
            bail!("interrupted; the same command goes on from the start of this stage");
        }
        work.gate().stages += 1;
        work.gate().sort();
    }
    let Work { context, mut keeper, mut books, .. } = work;
    keeper.fuzz(&mut books, &selection.ready, &known, context)?;
    let run = keeper.close(&mut books)?;
    fuzz::report_totals(&run.summary, context)?;
    publish(&run, &books.ledger.findings, previous.as_ref().or(keeper.previous.as_ref()), &keeper.folder, context)
}

/// A pattern such as `go/*` may name feature levels that no emulator has. Those are reported as not checked, but a whole
/// architecture that cannot run must not leave the gate green.
fn require_every_architecture(selection: &Selection) -> anyhow::Result<()> {
    let is_beside = |ready: &str, other: &str| ready.split('/').take(2).eq(other.split('/').take(2));
    match selection.left_out.iter().find(|it| !selection.ready.iter().any(|entry| is_beside(&entry.label, &it.target)))
    {
        Some(left_out) => bail!("{} cannot run: {}", left_out.target, left_out.reason),
        None => Ok(()),
    }
}

impl Work<'_> {
    fn gate(&mut self) -> &mut Gate {
        self.books.run.gate.get_or_insert_default()
    }

    fn announce(&mut self) -> anyhow::Result<()> {
        self.keeper.announce(&self.books.ledger.findings, self.context)
    }

    /// It gets at most half of the time left. Another seed goes through the ops in another order.
    fn sweep(&mut self) -> anyhow::Result<()> {
        if !self.context.configuration.gate.sweep {
            self.gate().unchecked.push("the conformance sweep: `sweep` is false".into());
            return Ok(());
        }
        let (now, shard) = (Instant::now(), self.books.run.shard);
        let sweep = Conformance {
            targets: self.targets,
            seed: self.books.run.plan.seed,
            deadline: self.keeper.deadline.map(|deadline| now + deadline.saturating_duration_since(now) / 2),
            shard,
            ops: Default::default(),
            types: Default::default(),
        };
        self.books.ledger.place = Stage::Sweep.at(0);
        let mut sessions = Sessions::new(&self.context.isolation);
        let table = sweep.run(&mut sessions, &mut self.books.ledger, &mut |_, ledger| {
            anyhow::ensure!(!self.keeper.is_interrupted(), "interrupted; the same command goes on from the sweep");
            self.keeper.announce(&ledger.findings, self.context)
        })?;
        self.gate().unchecked.extend((!table.complete).then(|| "the rest of the sweep: its time ran out".into()));
        self.gate().sweep = table.rows;
        Ok(())
    }
}
