//! A campaign: threads work through batches, and their results are filed in the batches' order. The same seed and number
//! of programs therefore give the same result with any number of threads.

mod batch;
mod clerk;
mod family;
mod pool;
mod schedule;
mod steering;
mod tracing;

use crate::books::{Books, versions};
use crate::deadline::Deadline;
use batch::{Claims, Report};
use clerk::Clerk;
use family::Family;
use lockstep_reports::{Finding, KnownIssues, Plan, Run, Shard, Summary};
use lockstep_targets::catalog::Entry;
use lockstep_targets::{Isolation, Sessions, stop};
use schedule::Batch;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, mpsc};
use std::thread;
use std::time::{Duration, Instant};
use steering::Steering;
pub use tracing::rules_fired;

/// Compilers recurse over their input, and so does the reference.
pub const STACK_SIZE: usize = 64 << 20;

/// How many finished batches of each thread may wait to be filed.
const BACKLOG: usize = 16;

/// Is shown the books, and whether they are between two batches.
pub type Tell<'a> = dyn FnMut(&Books, bool) -> anyhow::Result<()> + 'a;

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
    /// End at this moment, or a few seconds later if failures are being reduced.
    pub deadline: Option<Instant>,
    /// Set it to start no more batches. All that was found is kept.
    pub interrupted: &'a AtomicBool,
    /// Whether to aim half of each Go target's programs at its rewrite rules.
    pub rule_directed: bool,
    /// With this, the campaign steers by what it learns, and keeps its corpus of programs in this folder.
    pub steering: Option<&'a Path>,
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
    /// Runs to the end.
    pub fn run(&self, tell: &mut dyn FnMut(Event) -> anyhow::Result<()>) -> anyhow::Result<(Summary, Vec<Finding>)> {
        let plan =
            Plan { seed: self.seed, programs: self.programs, targets: versions(self.targets), ..Plan::default() };
        let (mut books, mut told) = (Books::open(Run::new(plan, Shard::default()), self.known)?, 0);
        self.resume(&mut books, Deadline::at(self.deadline), &mut |books, is_between_batches| {
            let new = &books.ledger.findings[std::mem::replace(&mut told, books.ledger.findings.len())..];
            new.iter().try_for_each(|finding| tell(Event::Found(finding)))?;
            if is_between_batches { tell(Event::Progress(&books.run.summary)) } else { Ok(()) }
        })?;
        Ok((books.run.summary, books.ledger.findings))
    }

    /// Goes on from where the books are, with the batches of their shard. `tell` hears of each finding at once, and of
    /// each moment between two batches, from which the books could go on again.
    pub fn resume(&self, books: &mut Books, deadline: Deadline, tell: &mut Tell) -> anyhow::Result<()> {
        let (families, deadline) = (self.families()?, deadline.leaving_time_to_reduce(self.targets));
        let Some(folder) = self.steering else {
            return match self.programs {
                Some(count) => self.follow(schedule::counted(&families, self.seed, count), books, deadline, tell),
                None => {
                    self.follow(schedule::timed(&families, self.seed, books.run.shard.count), books, deadline, tell)
                }
            };
        };
        // Learning what the pool fires may need a compiler to be built, and programs must not wait for that.
        self.follow(schedule::opening(&families, self.seed, 1), books, deadline, tell)?;
        let load = || families.iter().try_for_each(|family| tracing::load(family, self.targets, folder));
        if stop::attempt(deadline.for_first_batch(false), load)?.is_none() {
            return Ok(());
        }
        let steering = Mutex::new(Steering::new(&families, self.seed, next_batch(books)));
        let batches = Mutex::new(admitted(std::iter::repeat_with(|| locked(&steering).next()), deadline));
        let next = || locked(&batches).next();
        self.work(books, deadline, tell, next, |batch, reports, time| locked(&steering).learn(batch, reports, time))?;
        families.iter().try_for_each(|family| tracing::store(family, self.targets, folder))
    }

    /// Runs only the first batch of each target in a campaign against the clock. [`resume`](Self::resume) does the rest.
    pub fn open(&self, books: &mut Books, deadline: Deadline, tell: &mut Tell) -> anyhow::Result<()> {
        let families = self.families()?;
        self.follow(schedule::opening(&families, self.seed, books.run.shard.count), books, deadline, tell)
    }

    fn families(&self) -> anyhow::Result<Vec<Family<'_>>> {
        let mut families = Family::all(self.targets);
        if self.rule_directed || self.steering.is_some() {
            families.iter_mut().try_for_each(Family::direct_at_rules)?;
        }
        Ok(families)
    }

    /// Works through those of the batches that are the shard's, and that have not been filed.
    fn follow<'b>(
        &self,
        batches: impl Iterator<Item = Batch<'b>> + Send,
        books: &mut Books,
        deadline: Deadline,
        tell: &mut Tell,
    ) -> anyhow::Result<()> {
        let first = next_batch(books);
        let batches = of_shard(batches, books.run.shard).skip_while(|it| it.index < first);
        // A slow target that the verdict does not depend on gets no extra time, and so leaves no failure unexamined.
        let is_optional = books.run.summary.targets.iter().map(|totals| totals.optional).collect::<Vec<_>>();
        let batches = batches.map(|batch| {
            let is_urgent = batch.family.compiler.is_linked_in || !is_optional[batch.targets[0]];
            Batch { opening: batch.opening.filter(|_| is_urgent), ..batch }
        });
        let batches = Mutex::new(admitted(batches, deadline));
        self.work(books, deadline, tell, || locked(&batches).next(), |_, _, _| {})
    }

    /// `next` gives each batch with its turn to be filed, and `learn` hears what came of it and how long it took.
    fn work<'b>(
        &self,
        books: &mut Books,
        deadline: Deadline,
        tell: &mut Tell,
        next: impl Fn() -> Option<(Batch<'b>, u64)> + Sync,
        learn: impl Fn(&Batch, &[Report], Duration) + Sync,
    ) -> anyhow::Result<()> {
        let (claims, next, learn) = (Claims::default(), &next, &learn);
        thread::scope(|scope| {
            // The bound keeps the threads from running far ahead while a finding is tried on every target.
            let (sender, receiver) = mpsc::sync_channel(BACKLOG * self.jobs);
            for _ in 0..self.jobs {
                let (sender, claims) = (sender.clone(), &claims);
                thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, move || {
                    let mut sessions = Sessions::new(&self.isolation);
                    while !self.interrupted.load(Ordering::Relaxed)
                        && let Some((batch, turn)) = next()
                    {
                        let started = Instant::now();
                        let reports = batch::run(&batch, self, &mut sessions, claims, deadline);
                        reports.iter().for_each(|reports| learn(&batch, reports, started.elapsed()));
                        if sender.send((turn, batch.index, reports)).is_err() {
                            break;
                        }
                    }
                })?;
            }
            drop(sender);
            let sessions = Sessions::new(&self.isolation);
            let mut clerk = Clerk { campaign: self, books, sessions, claims: &claims, deadline };
            let (mut early, mut due) = (BTreeMap::new(), 0);
            for (turn, index, reports) in receiver {
                early.insert(turn, (index, reports?));
                // A batch that an interruption has cut short is done again when the run is resumed.
                while let Some((index, reports)) = early.remove(&due).filter(|_| !stop::is_interrupted()) {
                    clerk.file(index, reports, tell)?;
                    due += 1;
                }
            }
            Ok(())
        })
    }
}

/// The batches until the first for which there is no time, each with its turn to be filed.
fn admitted<'a>(
    batches: impl Iterator<Item = Batch<'a>>,
    deadline: Deadline,
) -> impl Iterator<Item = (Batch<'a>, u64)> {
    batches.take_while(move |batch| deadline.admits(batch.opening.is_some())).zip(0..)
}

fn next_batch(books: &Books) -> u64 {
    books.run.progress.map_or(u64::MAX, |progress| progress.next_batch)
}

fn locked<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().expect("no thread panics while it holds the lock")
}

/// Each group of targets deals its batches round the shards, and each group starts at the next shard.
fn of_shard<'a>(batches: impl Iterator<Item = Batch<'a>>, shard: Shard) -> impl Iterator<Item = Batch<'a>> {
    let mut turns = HashMap::new();
    batches.filter(move |batch| {
        let start = turns.len() as u64;
        shard.takes(*turns.entry(batch.targets[0]).and_modify(|turn| *turn += 1).or_insert(start))
    })
}
