//! A campaign: threads work through batches, and their results are filed in the batches' order. The same seed and number
//! of programs therefore give the same result with any number of threads.

mod batch;
mod schedule;

use crate::ledger::Ledger;
use batch::{Claims, Report};
use lockstep_reports::{Finding, KnownIssues, RUN_FORMAT, Summary, TargetSummary};
use lockstep_targets::catalog::Entry;
use lockstep_targets::{Isolation, Sessions};
use schedule::Family;
use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};
use std::thread;
use std::time::Instant;

/// Compilers recurse over their input, and so does the reference.
pub const STACK_SIZE: usize = 64 << 20;

const MAX_COLD_STARTS: usize = 2;

/// What to run, and for how long.
pub struct Campaign<'a> {
    /// Targets that are ready.
    pub targets: &'a [Entry],
    /// The defects to mark as known.
    pub known: &'a KnownIssues,
    /// Decides every program and input.
    pub seed: u64,
    /// Stop after this many programs.
    pub programs: Option<u64>,
    /// Start no batch after this.
    pub deadline: Option<Instant>,
    /// Set it to stop early. All that was found is kept.
    pub interrupted: &'a AtomicBool,
    /// Whether to aim half of each Go target's programs at its rewrite rules.
    pub rule_directed: bool,
    /// How many threads.
    pub jobs: usize,
    /// Where compilers that are linked in run.
    pub isolation: Isolation,
}

/// What a campaign tells its caller along the way.
pub enum Event<'a> {
    /// A cause has been found for the first time.
    Found(&'a Finding),
    /// A batch has been filed.
    Progress(&'a Summary),
}

impl Campaign<'_> {
    fn stops(&self) -> bool {
        self.interrupted.load(Ordering::Relaxed) || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Runs to the end.
    pub fn run(&self, tell: &mut dyn FnMut(Event) -> anyhow::Result<()>) -> anyhow::Result<(Summary, Vec<Finding>)> {
        let mut families = Family::all(self.targets);
        if self.rule_directed {
            families.iter_mut().try_for_each(|family| family.direct_at_rules(self.targets))?;
        }
        let (batches, claims) = (Mutex::new(schedule::batches(&families, self.seed, self.programs)), Claims::default());
        let next = || batches.lock().expect("no thread panics while it holds the lock").next();
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            for _ in 0..self.jobs {
                let (sender, claims) = (sender.clone(), &claims);
                thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, move || {
                    let mut sessions = Sessions::new(&self.isolation);
                    while !self.stops()
                        && let Some(batch) = next()
                        && let reports = batch::run(&batch, self.targets, &mut sessions, claims, || self.stops())
                        && sender.send((batch.index, reports)).is_ok()
                    {}
                })?;
            }
            drop(sender);
            let (mut clerk, mut early, mut due) = (Clerk::new(self), BTreeMap::new(), 0);
            for (index, reports) in receiver {
                early.insert(index, reports?);
                while let Some(reports) = early.remove(&due) {
                    clerk.file(reports, tell)?;
                    due += 1;
                }
            }
            Ok((clerk.summary, clerk.ledger.findings))
        })
    }
}

/// Keeps the campaign's books.
struct Clerk<'a> {
    campaign: &'a Campaign<'a>,
    summary: Summary,
    ledger: Ledger<'a>,
    sessions: Sessions,
    /// The finding of each target's crashes, by signature.
    crashes: HashMap<(usize, String), usize>,
}

impl<'a> Clerk<'a> {
    fn new(campaign: &'a Campaign) -> Clerk<'a> {
        let empty = |entry: &Entry| TargetSummary {
            target: entry.label.clone(),
            compiler_version: entry.target.version(),
            ..Default::default()
        };
        let summary = Summary {
            version: RUN_FORMAT,
            seed: campaign.seed,
            targets: campaign.targets.iter().map(empty).collect(),
            ..Default::default()
        };
        Clerk {
            campaign,
            summary,
            ledger: Ledger::new(campaign.known),
            sessions: Sessions::new(&campaign.isolation),
            crashes: HashMap::new(),
        }
    }

    fn file(&mut self, reports: Vec<Report>, tell: &mut dyn FnMut(Event) -> anyhow::Result<()>) -> anyhow::Result<()> {
        self.summary.programs += reports.first().map_or(0, |report| report.verdicts.len() as u64);
        for report in reports {
            let (entry, totals) = (&self.campaign.targets[report.target], &mut self.summary.targets[report.target]);
            report.verdicts.iter().for_each(|&verdict| *totals.programs.entry(verdict).or_default() += 1);
            totals.checks += report.tally;
            self.summary.checks += report.tally.checks();
            self.summary.unexamined += report.unexamined as u64;
            for reduced in &report.reduced {
                let crash = reduced.comparison.signature().map(|signature| (report.target, signature));
                let filed = match crash.as_ref().and_then(|crash| self.crashes.get(crash)) {
                    Some(&index) => self.ledger.repeat(index, entry),
                    None => {
                        let others = self.others();
                        self.ledger.file(&mut self.sessions, entry, reduced, &others)?
                    }
                };
                self.crashes.extend(crash.map(|crash| (crash, filed.index)));
                let finding = &self.ledger.findings[filed.index];
                if filed.is_first {
                    if finding.known { &mut self.summary.known_findings } else { &mut self.summary.new_findings }
                        .push(finding.id.clone());
                    tell(Event::Found(finding))?;
                }
            }
            for signature in report.repeats {
                self.ledger.repeat(self.crashes[&(report.target, signature)], entry);
            }
        }
        tell(Event::Progress(&self.summary))
    }

    /// The targets to try a new finding on. A first build can take many seconds, so against the clock only a few
    /// targets are started just for that.
    fn others(&self) -> Vec<Entry> {
        let is_warm = |&(entry, totals): &(&Entry, &TargetSummary)| {
            entry.target.compiler().is_linked_in || !totals.programs.is_empty()
        };
        let all = self.campaign.targets.iter().zip(&self.summary.targets);
        let is_hurried = self.campaign.deadline.is_some() || self.campaign.stops();
        let takes_all = !is_hurried || all.clone().filter(|target| !is_warm(target)).count() <= MAX_COLD_STARTS;
        all.filter(|target| takes_all || is_warm(target)).map(|(entry, _)| entry.clone()).collect()
    }
}
