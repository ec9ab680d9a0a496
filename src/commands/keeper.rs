//! Keeps the folder and the terminal up to date during `fuzz` and `gate`, so that a run can be stopped at any moment.

use super::Context;
use super::fuzz::Arguments;
use crate::books::{Books, versions};
use crate::campaign::Campaign;
use crate::selection::Selection;
use indicatif::{HumanCount, ProgressBar, ProgressFinish, ProgressStyle};
use lockstep_reports::{Finding, KnownIssues, Plan, Record, Run, RunFolder};
use lockstep_targets::catalog::Entry;
use sha2::{Digest, Sha256};
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant, UNIX_EPOCH};

/// The most work that a crash costs, beyond the batches under way.
const SAVE_PERIOD: Duration = Duration::from_secs(1);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub struct Keeper {
    pub folder: RunFolder,
    /// The finished run that was in the folder before this one.
    pub previous: Option<Run>,
    pub progress: ProgressBar,
    pub jobs: usize,
    /// When the time is up.
    pub deadline: Option<Instant>,
    rule_directed: bool,
    /// Where a run that steers keeps its corpus.
    corpus: Option<PathBuf>,
    /// When this process began, and the time that the run had used before.
    started: (Instant, Duration),
    saved: Instant,
    announced: usize,
}

impl Keeper {
    /// Resumes the run in the folder if it is unfinished and the same, and otherwise begins one. `settings` stands for
    /// whatever else decides its result.
    pub fn open<'a>(
        arguments: &Arguments,
        default_time: Duration,
        settings: &str,
        selection: &Selection,
        known: &'a KnownIssues,
    ) -> anyhow::Result<(Keeper, Books<'a>)> {
        // The first Ctrl-C lets the batches under way finish. Findings are on disk as soon as they are made, so a second
        // can leave at once.
        ctrlc::set_handler(|| {
            if INTERRUPTED.swap(true, Ordering::Relaxed) {
                std::process::exit(130);
            }
        })?;
        let (folder, shard) = (RunFolder::create(&arguments.out)?, arguments.shard.unwrap_or_default());
        let day = UNIX_EPOCH.elapsed()?.as_secs() / 86_400;
        let settings =
            format!("{settings} {} {} {}", arguments.rule_directed, arguments.steer, serde_json::to_string(known)?);
        let plan = Plan {
            seed: arguments.seed.unwrap_or_else(|| arguments.shard.map_or(fastrand::u32(..).into(), |_| day)),
            programs: arguments.programs.map(NonZeroU64::get),
            time: arguments.time.or(arguments.programs.is_none().then_some(default_time)),
            targets: versions(&selection.ready),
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
        let (now, spent) = (Instant::now(), run.progress.unwrap_or_default().spent);
        let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}")?;
        let keeper = Keeper {
            folder,
            previous,
            progress: ProgressBar::new_spinner().with_style(style).with_finish(ProgressFinish::AndClear),
            jobs: arguments.jobs.map_or_else(std::thread::available_parallelism, Ok)?.get(),
            deadline: run.plan.time.and_then(|time| now.checked_add(time.saturating_sub(spent))),
            rule_directed: arguments.rule_directed,
            corpus: arguments.steer.then(|| arguments.out.join("corpus")),
            started: (now, spent),
            saved: now,
            announced: 0,
        };
        keeper.progress.enable_steady_tick(Duration::from_millis(200));
        Ok((keeper, Books::open(run, known)?))
    }

    pub fn is_interrupted(&self) -> bool {
        INTERRUPTED.load(Ordering::Relaxed)
    }

    /// Writes and shows the findings that have not been yet.
    pub fn announce(&mut self, findings: &[Finding], context: &Context) -> anyhow::Result<()> {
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
        let mut run = books.snapshot();
        run.progress.iter_mut().for_each(|progress| progress.spent = self.started.0.elapsed() + self.started.1);
        self.saved = Instant::now();
        self.folder.write_run(&run)
    }

    /// Generates programs until the plan is done.
    pub fn fuzz(
        &mut self,
        books: &mut Books,
        targets: &[Entry],
        known: &KnownIssues,
        context: &Context,
    ) -> anyhow::Result<()> {
        let corpus = self.corpus.clone();
        let campaign = Campaign {
            targets,
            known,
            seed: books.run.plan.seed,
            programs: books.run.plan.programs,
            deadline: self.deadline,
            interrupted: &INTERRUPTED,
            rule_directed: self.rule_directed,
            steering: corpus.as_deref(),
            jobs: self.jobs,
            isolation: context.isolation.clone(),
        };
        self.progress.set_message(format!("starting {} targets", targets.len()));
        self.announce(&books.ledger.findings, context)?;
        self.save(books)?;
        campaign.resume(books, &mut |books, is_between_batches| {
            self.announce(&books.ledger.findings, context)?;
            let summary = &books.run.summary;
            let (programs, checks) = (HumanCount(summary.programs), HumanCount(summary.checks));
            let (new, known) = (summary.new_findings.len(), summary.known_findings.len());
            self.progress
                .set_message(format!("{programs} programs, {checks} checks, {new} new and {known} known findings"));
            if is_between_batches && self.saved.elapsed() >= SAVE_PERIOD { self.save(books) } else { Ok(()) }
        })
    }

    /// Stores all for the last time. A run that was interrupted stays unfinished.
    pub fn close(&mut self, books: &mut Books) -> anyhow::Result<Run> {
        self.progress.finish_and_clear();
        books.run.progress = books.run.progress.filter(|_| self.is_interrupted());
        books.ledger.findings.iter().try_for_each(|finding| self.folder.write_finding(finding))?;
        self.save(books).map(|()| books.snapshot())
    }
}
