//! Keeps the folder and the terminal up to date during `fuzz` and `gate`, so that a run can be stopped at any moment.

use super::Context;
use super::fuzz::Arguments;
use crate::books::{Books, builds, versions};
use crate::campaign::{Campaign, Tell};
use crate::deadline::Deadline;
use crate::selection::Selection;
use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;
use lockstep_reports::{Finding, KnownIssues, Plan, Record, Run, RunFolder};
use lockstep_targets::catalog::Entry;
use lockstep_targets::stop;
use sha2::{Digest, Sha256};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant, UNIX_EPOCH};

/// The most work that a crash costs, beyond the batches under way.
const SAVE_PERIOD: Duration = Duration::from_secs(1);

/// Which batches of a campaign to run.
#[derive(Clone, Copy)]
pub enum Part {
    /// The first of each target, in at most half of the time.
    Opening,
    /// All that are left.
    Rest,
}

pub struct Keeper {
    pub folder: RunFolder,
    /// The finished run that was in the folder before this one.
    pub previous: Option<Run>,
    pub progress: ProgressBar,
    pub jobs: usize,
    /// When the time is up.
    pub deadline: Deadline,
    rule_directed: bool,
    /// Where a run that steers keeps its corpus.
    corpus: Option<PathBuf>,
    /// When this process began, and the time that the run had used before.
    started: (Instant, Duration),
    /// When the run was last stored, and how many findings it had.
    saved: (Instant, usize),
    announced: usize,
}

/// Withdraws the verdict of the run in a folder, as a new run there begins. Neither `report` nor `merge` then takes it for
/// the verdict of that one, should that one fail.
pub fn supersede(folder: &Path) -> anyhow::Result<()> {
    RunFolder::withdraw_reports(folder)?;
    match RunFolder::read(folder) {
        Ok((run, _)) if run.progress.is_none() && !run.is_superseded => {
            let text = serde_json::to_string(&Run { is_superseded: true, ..run })? + "\n";
            RunFolder::create(folder)?.write("run.json", &text)
        }
        _ => Ok(()),
    }
}

/// The targets of a run. If none is named, a Go tree or a Python that is given is still there to be tested: the first
/// target of each of its compilers must judge something.
pub fn select(context: &mut Context, deadline: Deadline) -> anyhow::Result<Selection> {
    stop::within(deadline.for_reducing(), || {
        let selection = context.select(&[])?;
        let (settings, is_open) = (&context.configuration, context.patterns(&[]).is_empty());
        let given = [(settings.goroot.is_some(), "go/*"), (settings.python.is_some(), "{tf,litert,xla,iree}/*")];
        for (_, pattern) in given.into_iter().filter(|(is_given, _)| *is_given && is_open) {
            let own = context.selector.select(&[pattern.into()])?.required()?.ready;
            let first = own.iter().unique_by(|entry| entry.target.compiler().name);
            first.for_each(|entry| context.account.require(&entry.label));
        }
        Ok(selection)
    })
}

impl Keeper {
    /// Resumes the run in the folder if it is unfinished and the same, and otherwise begins one. `settings` stands for
    /// whatever else decides its result.
    pub fn open<'a>(
        arguments: &Arguments,
        (started, time): (Instant, Option<Duration>),
        settings: &str,
        selection: &Selection,
        known: &'a KnownIssues,
        context: &Context,
    ) -> anyhow::Result<(Keeper, Books<'a>)> {
        let (folder, shard) = (RunFolder::create(&arguments.out)?, arguments.shard.unwrap_or_default());
        let day = UNIX_EPOCH.elapsed()?.as_secs() / 86_400;
        let settings =
            format!("{settings} {} {} {}", arguments.rule_directed, arguments.steer, serde_json::to_string(known)?);
        let plan = Plan {
            seed: arguments.seed.unwrap_or_else(|| arguments.shard.map_or(fastrand::u32(..).into(), |_| day)),
            programs: arguments.programs.map(NonZeroU64::get),
            time,
            targets: versions(&selection.ready),
            builds: stop::within(Deadline::after(started, time).for_reducing(), || builds(&selection.ready)),
            settings: format!("{:.16x}", Sha256::digest(settings + env!("CARGO_PKG_VERSION"))),
        };
        let stored = RunFolder::read(&arguments.out).ok().map(|(run, _)| run);
        let is_same = |run: &Run| {
            run.shard == shard && run.plan == Plan { seed: arguments.seed.unwrap_or(run.plan.seed), ..plan.clone() }
        };
        let (mut run, previous) = match stored {
            Some(run) if run.progress.is_some() && is_same(&run) => {
                eprintln!("resuming the run in {}, with seed {}", arguments.out.display(), run.plan.seed);
                (run, None)
            }
            stored => (Run::new(plan, shard), stored.filter(|run| run.progress.is_none())),
        };
        run.summary.left_out = selection.left_out.clone();
        run.summary.targets.iter_mut().for_each(|it| it.optional = !context.account.is_required(&it.target));
        let spent = run.progress.unwrap_or_default().spent;
        let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}")?;
        let keeper = Keeper {
            folder,
            previous,
            progress: ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear),
            jobs: arguments.jobs.map_or_else(std::thread::available_parallelism, Ok)?.get(),
            deadline: Deadline::after(started, time.map(|time| time.saturating_sub(spent))),
            rule_directed: arguments.rule_directed,
            corpus: arguments.steer.then(|| arguments.out.join("corpus")),
            started: (started, spent),
            saved: (started, 0),
            announced: 0,
        };
        keeper.progress.enable_steady_tick(Duration::from_millis(200));
        Ok((keeper, Books::open(run, known)?))
    }

    /// Writes and shows the findings that have not been yet. What is filed after an interruption may have been cut short,
    /// so it is left to the run that resumes this one.
    pub fn announce(&mut self, findings: &[Finding], context: &Context) -> anyhow::Result<()> {
        if stop::is_interrupted() {
            return Ok(());
        }
        for finding in &findings[std::mem::replace(&mut self.announced, findings.len())..] {
            self.folder.write_finding(finding)?;
            let path = self.folder.case_path(finding).display().to_string();
            let text = match finding.known {
                true => format!("{}\n", finding.headline()),
                false => format!("\n{finding}  saved as  {path}\n\n"),
            };
            self.progress.suspend(|| context.print(&Record { file: Some(path), ..finding.record() }, text))?;
        }
        Ok(())
    }

    /// Stores a moment from which the run can go on. Its findings must have been announced.
    pub fn save(&mut self, books: &Books) -> anyhow::Result<()> {
        if stop::is_interrupted() { Ok(()) } else { self.store(books) }
    }

    fn store(&mut self, books: &Books) -> anyhow::Result<()> {
        let mut run = books.snapshot();
        run.progress.iter_mut().for_each(|progress| progress.spent = self.started.0.elapsed() + self.started.1);
        self.saved = (Instant::now(), books.ledger.findings.len());
        self.folder.write_run(&run)
    }

    /// Generates programs, and compares them.
    pub fn fuzz(
        &mut self,
        books: &mut Books,
        targets: &[Entry],
        known: &KnownIssues,
        part: Part,
        context: &Context,
    ) -> anyhow::Result<()> {
        let (corpus, deadline) = (self.corpus.clone(), self.deadline);
        let campaign = Campaign {
            targets,
            known,
            seed: books.run.plan.seed,
            programs: books.run.plan.programs,
            deadline: deadline.end(),
            interrupted: &AtomicBool::new(false),
            rule_directed: self.rule_directed,
            steering: corpus.as_deref(),
            jobs: self.jobs,
            isolation: context.isolation.clone(),
        };
        self.progress.set_message(format!("starting {} targets", targets.len()));
        self.announce(&books.ledger.findings, context)?;
        self.save(books)?;
        let tell: &mut Tell = &mut |books, is_between_batches| {
            self.announce(&books.ledger.findings, context)?;
            let summary = &books.run.summary;
            let (programs, checks) = (HumanCount(summary.programs), HumanCount(summary.checks));
            let (new, known) = (summary.new_findings.len(), summary.known_findings.len());
            self.progress
                .set_message(format!("{programs} programs, {checks} checks, {new} new and {known} known findings"));
            let is_due = self.saved.0.elapsed() >= SAVE_PERIOD || self.saved.1 < books.ledger.findings.len();
            if is_between_batches && is_due { self.save(books) } else { Ok(()) }
        };
        match part {
            Part::Opening => campaign.open(books, deadline.half(), tell),
            Part::Rest => campaign.resume(books, deadline, tell),
        }
    }

    /// Stores all for the last time, and gives the run with its findings. One that was interrupted stays unfinished, and
    /// goes on from the last moment that was stored.
    pub fn close<'b>(&mut self, books: &'b mut Books) -> anyhow::Result<(Run, &'b [Finding])> {
        self.progress.finish_and_clear();
        if stop::is_interrupted() {
            books.ledger.findings.truncate(self.announced);
            self.folder.write_summary(&books.snapshot().summary)?;
        } else {
            books.run.progress = None;
            books.ledger.findings.iter().try_for_each(|finding| self.folder.write_finding(finding))?;
            self.store(books)?;
        }
        Ok((books.snapshot(), &books.ledger.findings))
    }
}
