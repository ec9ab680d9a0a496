//! A campaign that learns as it goes. It keeps the programs that fire new rules, and gives more time to the compilers,
//! targets and strategies that have lately shown something new. What it runs therefore depends on timing too.

use super::batch::Report;
use super::family::{Family, Strategy};
use super::pool::{Pool, Witness};
use super::schedule::Batch;
use anyhow::Context;
use itertools::Itertools;
use lockstep_generate::reduce::cause;
use lockstep_interp::Trial;
use lockstep_ir::Table;
use lockstep_targets::catalog::Entry;
use lockstep_targets::{Job, Target};
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// A failure with a new cause is worth this many new rules.
const WORTH_OF_A_CAUSE: usize = 10;

/// No choice gets more than this many times the time of another.
const MAX_FAVOUR: f64 = 8.0;

/// After this much time on a choice, what it showed before counts half.
const HALF_LIFE: Duration = Duration::from_secs(20);

/// Divides time among some choices: the next is the one that has had the least for its weight.
struct Shares(Vec<Share>);

#[derive(Clone, Default)]
struct Share {
    had: f64,
    news: f64,
}

impl Shares {
    fn new(count: usize) -> Shares {
        Shares(vec![Share::default(); count])
    }

    /// The small advance keeps threads that ask at once from all making the same choice.
    fn next(&mut self) -> usize {
        let choice = self.0.iter().position_min_by(|a, b| a.had.total_cmp(&b.had)).unwrap_or(0);
        self.0[choice].had += 1e-3;
        choice
    }

    fn charge(&mut self, choice: usize, time: Duration, news: usize) {
        let share = &mut self.0[choice];
        share.news = share.news * 0.5_f64.powf(time.div_duration_f64(HALF_LIFE)) + news as f64;
        let most = self.0.iter().map(|share| share.news).fold(1.0, f64::max);
        self.0[choice].had += time.as_secs_f64() / (1.0 + (MAX_FAVOUR - 1.0) * self.0[choice].news / most);
    }
}

pub struct Steering<'a> {
    families: &'a [Family<'a>],
    seed: u64,
    next_index: u64,
    compilers: Shares,
    /// For each family, among its groups and among its strategies.
    within: Vec<[Shares; 2]>,
    causes: HashSet<String>,
}

impl<'a> Steering<'a> {
    pub fn new(families: &'a [Family<'a>], seed: u64, next_index: u64) -> Steering<'a> {
        let within = families.iter().map(|it| [it.groups.len(), it.strategies().len()].map(Shares::new)).collect();
        Steering { families, seed, next_index, compilers: Shares::new(families.len()), within, causes: HashSet::new() }
    }

    pub fn next(&mut self) -> Batch<'a> {
        let (chosen, index) = (self.compilers.next(), self.next_index);
        let (family, [group, strategy]) = (&self.families[chosen], self.within[chosen].each_mut().map(Shares::next));
        let (size, strategy) = (family.compiler.batch as u64, Some(family.strategies()[strategy]));
        self.next_index += 1;
        let numbers = index * size..(index + 1) * size;
        Batch { index, targets: &family.groups[group], numbers, family, strategy, seed: self.seed }
    }

    pub fn learn(&mut self, batch: &Batch, reports: &[Report], time: Duration) {
        let name = batch.family.compiler.name;
        let causes = reports.iter().flat_map(|report| &report.reduced).map(|reduced| {
            let detail = reduced.comparison.signature().unwrap_or_else(|| cause(&reduced.sample.program).join(" "));
            format!("{name} {detail}")
        });
        let causes = causes.filter(|cause| self.causes.insert(cause.clone())).count();
        let news = WORTH_OF_A_CAUSE * causes + reports.iter().map(|report| report.new_rules).sum::<usize>();
        let chosen = self.families.iter().position(|family| family.compiler.name == name).unwrap_or(0);
        let group = batch.family.groups.iter().position(|group| group == batch.targets);
        let strategy = batch.family.strategies().into_iter().position(|strategy| Some(strategy) == batch.strategy);
        self.compilers.charge(chosen, time, news);
        for (shares, choice) in self.within[chosen].iter_mut().zip([group, strategy]) {
            shares.charge(choice.unwrap_or(0), time, news);
        }
    }
}

/// Offers some runs of a batch to its family's pool, and tells how many new rules they fire.
pub fn trace(
    Batch { family, strategy, .. }: &Batch,
    target: &dyn Target,
    runs: &[(&Trial, usize)],
) -> anyhow::Result<usize> {
    let jobs =
        runs.iter().map(|&(trial, mode)| Job { program: &trial.program, inputs: &trial.inputs, mode }).collect_vec();
    let offer = |(job, rules): (&Job, Vec<String>)| {
        let witness =
            || Arc::new(Witness { program: job.program.clone(), target: target.name().into(), mode: job.mode });
        family.pool().offer(rules, job.program.size(), witness)
    };
    let fired = target.rules_fired(&jobs)?;
    if *strategy != Some(Strategy::Mutant) {
        family.pool().count(target.name(), &fired);
    }
    Ok(jobs.iter().zip(fired).map(offer).sum())
}

fn file(family: &Family, folder: &Path) -> PathBuf {
    folder.join(format!("{}.programs", family.compiler.name))
}

/// Takes up the pool that an earlier run has left in a folder, if there is one, and finds out what the pool fires.
pub fn load(family: &Family, targets: &[Entry], folder: &Path) -> anyhow::Result<()> {
    let path = file(family, folder);
    if path.exists() {
        *family.pool() = Pool::parse(&crate::commands::read_text(&path)?, &path.display().to_string())?;
    }
    let (mut all, inputs) = (family.pool().by_target(), &Table { rows: 0, columns: Vec::new() });
    for target in targets.iter().map(|entry| &entry.target) {
        let (witnesses, modes) = (all.remove(target.name()).unwrap_or_default(), target.modes().len());
        let jobs = witnesses.iter().map(|it| Job { program: &it.program, inputs, mode: it.mode % modes }).collect_vec();
        let fired = if jobs.is_empty() { Vec::new() } else { target.rules_fired(&jobs)? };
        for (witness, rules) in witnesses.iter().zip(fired) {
            family.pool().offer(rules, witness.program.size(), || witness.clone());
        }
    }
    Ok(())
}

pub fn store(family: &Family, targets: &[Entry], folder: &Path) -> anyhow::Result<()> {
    let text = family.pool().to_text(|name| targets.iter().any(|entry| entry.target.name() == name));
    let (path, draft) = (file(family, folder), folder.join("draft"));
    let write = || {
        std::fs::create_dir_all(folder)?;
        std::fs::write(&draft, &text)?;
        std::fs::rename(&draft, &path)
    };
    if text.is_empty() { Ok(()) } else { write().with_context(|| format!("cannot write {}", path.display())) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_shows_something_new_gets_more_time_until_it_stops() {
        let mut shares = Shares::new(2);
        let mut turns_of_first = |news: usize| {
            let turn = |_: &usize| {
                let choice = shares.next();
                shares.charge(choice, Duration::from_secs(1), if choice == 0 { news } else { 0 });
                choice == 0
            };
            (0..900).filter(turn).count()
        };
        assert!((790..=810).contains(&turns_of_first(3)));
        turns_of_first(0);
        assert!((445..=455).contains(&turns_of_first(0)));
    }
}
