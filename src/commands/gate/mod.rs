//! `lockstep gate`.

mod earlier;
mod replay;
mod rules;

use super::keeper::{Keeper, Part, select};
use super::report::{Previous, publish};
use super::{Context, Status, fuzz};
use crate::books::{Books, Stage};
use crate::deadline::Deadline;
use crate::selection::Selection;
use crate::sweep::Conformance;
use anyhow::bail;
use lockstep_reports::{Gate, KnownIssues, Report};
use lockstep_targets::catalog::Entry;
use lockstep_targets::{Sessions, stop};
use std::time::Instant;

#[derive(clap::Args)]
#[group(skip)]
pub struct Arguments {
    #[command(flatten)]
    pub run: fuzz::Arguments,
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
    let (started, time) = (Instant::now(), arguments.run.time(context.configuration.gate.time));
    let (known, previous) = (context.known_issues()?, arguments.previous.read()?);
    let selection = select(context, Deadline::after(started, time))?;
    if !context.patterns(&[]).is_empty() {
        require_every_architecture(&selection)?;
    }
    let (corpus, settings) = (replay::corpus(context, &known)?, &context.configuration.gate);
    let run = fuzz::Arguments { jobs: arguments.run.jobs.or(settings.jobs), ..arguments.run.clone() };
    let checks = (settings.rules, settings.coverage, settings.sweep, context.forbidden.names());
    let digest = format!("gate {checks:?} {:?}", context.known_rules()?);
    let (keeper, books) = Keeper::open(&run, (started, time), &digest, &selection, &known, context)?;
    let mut work = Work { context, targets: &selection.ready, known: &known, keeper, books };
    work.stages(&corpus).inspect_err(|error| _ = work.report_failure(error))?;

    let Work { context, mut keeper, mut books, .. } = work;
    let (run, findings) = keeper.close(&mut books)?;
    fuzz::report_totals(&run.summary, context)?;
    publish(&run, findings, previous.as_ref().or(keeper.previous.as_ref()), &keeper.folder, context)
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
    fn stages(&mut self, corpus: &replay::Corpus) -> anyhow::Result<()> {
        self.gate();
        self.announce()?;
        self.keeper.save(&self.books)?;
        // Against the clock, what the verdict needs most comes first. Otherwise earlier findings come last, so that a run
        // which makes one again is the same as in an empty folder.
        if self.keeper.deadline.end().is_some() {
            earlier::replay(self)?;
            self.fuzz(Part::Opening)?;
        }
        for stage in [Stage::Rules, Stage::Replay, Stage::Sweep].into_iter().skip(self.gate().stages) {
            self.keeper.save(&self.books)?;
            self.keeper.progress.set_message(format!("{stage:?}").to_lowercase());
            match stage {
                _ if stop::is_interrupted() => return Ok(()),
                Stage::Rules => rules::check(self)?,
                Stage::Replay => replay::replay(self, corpus)?,
                _ => self.sweep()?,
            }
            self.announce()?;
            self.gate().stages += 1;
            self.gate().sort();
        }
        self.fuzz(Part::Rest)?;
        earlier::replay(self)?;
        self.gate().sort();
        Ok(())
    }

    /// Those who read only the reports learn the cause too, unless it is that nothing can be written.
    fn report_failure(&mut self, error: &anyhow::Error) -> anyhow::Result<()> {
        self.gate().undone.push(format!("{error:#}"));
        let run = self.books.snapshot();
        self.keeper.folder.write_summary(&run.summary)?;
        Report::new(&run, &self.books.ledger.findings, self.known, None).write(&self.keeper.folder)
    }

    fn fuzz(&mut self, part: Part) -> anyhow::Result<()> {
        self.keeper.fuzz(&mut self.books, self.targets, self.known, part, self.context)
    }

    /// Does work that a green verdict needs. It may use all the time there is, and is listed as `what` if that is too little.
    fn require<T>(
        &mut self,
        what: &str,
        work: impl FnOnce(&mut Self) -> anyhow::Result<T>,
    ) -> anyhow::Result<Option<T>> {
        let done = stop::attempt(self.keeper.deadline.for_reducing(), || {
            stop::check()?;
            work(self)
        })?;
        if done.is_none() && !stop::is_interrupted() {
            self.gate().undone.push(format!("time ran out for {what}; raise --time"));
        }
        Ok(done)
    }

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
        let sweep = Conformance {
            targets: self.targets,
            seed: self.books.run.plan.seed,
            deadline: self.keeper.deadline.half(),
            is_alone: false,
            shard: self.books.run.shard,
            ops: Default::default(),
            types: Default::default(),
        };
        self.books.ledger.place = Stage::Sweep.at(0);
        let mut sessions = Sessions::new(&self.context.isolation);
        let table = sweep.run(&mut sessions, &mut self.books.ledger, &mut |_, ledger| {
            self.keeper.announce(&ledger.findings, self.context)
        })?;
        self.gate().unchecked.extend((!table.complete).then(|| "the rest of the sweep: its time ran out".into()));
        table.unexamined.iter().for_each(|(target, &count)| self.books.run.summary.leave_unexamined(target, count));
        self.gate().sweep = table.rows;
        Ok(())
    }
}
