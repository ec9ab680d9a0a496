//! A run with its ledger: opened from what was stored, stored again, and joined with others.

use crate::ledger::Ledger;
use anyhow::ensure;
use itertools::Itertools;
use lockstep_reports::{Finding, KnownIssues, Plan, Run, Shard, Sighting};
use lockstep_targets::catalog::Entry;
use std::collections::{BTreeMap, BTreeSet};

/// The parts of a run, in order. `fuzz` has only the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "`docs/gate.md` describes each")]
pub enum Stage {
    Rules,
    Replay,
    Sweep,
    Fuzz,
}

impl Stage {
    /// The [place](Sighting::place) of the piece of work with this number.
    pub fn at(self, work: u64) -> (u64, u64) {
        (self as u64, work)
    }
}

/// A run that is under way.
pub struct Books<'a> {
    /// Its sightings are in the ledger.
    pub run: Run,
    /// Its findings.
    pub ledger: Ledger<'a>,
}

impl<'a> Books<'a> {
    /// Takes up a run, new or stored.
    pub fn open(mut run: Run, known: &'a KnownIssues) -> anyhow::Result<Books<'a>> {
        Ok(Books { ledger: Ledger::restore(known, std::mem::take(&mut run.sightings))?, run })
    }

    /// The run as it is stored.
    pub fn snapshot(&self) -> Run {
        let mut run = Run { sightings: self.ledger.sightings.clone(), ..self.run.clone() };
        run.summary.list(&self.ledger.findings);
        run.summary.incomplete = run.verdict(&self.ledger.findings).incomplete;
        run
    }

    /// Joins finished runs, each with its name and its findings. Every shard of each plan must be there once.
    pub fn merge(mut runs: Vec<(String, Run, Vec<Finding>)>, known: &'a KnownIssues) -> anyhow::Result<Books<'a>> {
        runs.sort_by_key(|(_, run, _)| (run.plan.seed, run.shard.number));
        let faults = faults(&runs);
        ensure!(faults.is_empty(), "cannot merge:\n  {}", faults.join("\n  "));
        let plan = runs.first().map(|(_, run, _)| run.plan.clone()).unwrap_or_default();
        let mut all = Run { progress: None, ..Run::new(Plan { targets: Vec::new(), ..plan }, Shard::default()) };
        for (_, run, findings) in runs {
            all.plan.targets = all.plan.targets.into_iter().chain(run.plan.targets).unique().collect();
            all.plan.builds.extend(run.plan.builds);
            all.summary.join(run.summary);
            for (target, counts) in run.exercised {
                let totals = all.exercised.entry(target).or_default();
                counts.into_iter().for_each(|(op, count)| *totals.entry(op).or_default() += count);
            }
            run.gate.into_iter().for_each(|gate| all.gate.get_or_insert_default().join(gate));
            let has_sightings = !run.sightings.is_empty();
            all.sightings.extend(if has_sightings {
                run.sightings
            } else {
                findings.into_iter().map(sighting).collect()
            });
        }
        Books::open(all, known)
    }
}

/// Each target's label and version, for a [plan](lockstep_reports::Plan).
pub fn versions(targets: &[Entry]) -> Vec<(String, String)> {
    targets.iter().map(|entry| (entry.label.clone(), entry.target.version())).collect()
}

/// The same with what identifies each build.
pub fn builds(targets: &[Entry]) -> BTreeMap<String, String> {
    targets.iter().map(|entry| (entry.label.clone(), entry.target.identity())).collect()
}

/// Stands for a finding of a folder that has no `run.json`.
fn sighting(finding: Finding) -> Sighting {
    Sighting {
        place: Stage::Fuzz.at(0),
        target: finding.target.clone(),
        likeness: finding.id.clone(),
        key: finding.id.clone(),
        is_conclusive: true,
        occurrences: finding.occurrences,
        description: Some(finding),
    }
}

fn faults(runs: &[(String, Run, Vec<Finding>)]) -> Vec<String> {
    let unfinished = runs.iter().filter(|(_, run, _)| run.progress.is_some());
    let mut faults = unfinished
        .map(|(name, run, _)| format!("shard {} in {name} did not finish; run it again to resume it", run.shard))
        .collect_vec();
    let superseded = runs.iter().filter(|(_, run, _)| run.is_superseded);
    faults
        .extend(superseded.map(|(name, ..)| format!("the last run in {name} failed; what is there is an earlier one")));
    faults.extend(runs.iter().tuple_combinations().find_map(|((a, first, _), (b, second, _))| {
        let target = differing_compiler(first, second)?;
        Some(format!("{a} and {b} tested different builds of the compiler of {target}"))
    }));
    let wholes = runs.iter().map(|(_, run, _)| Whole::of(run)).unique().collect_vec();
    for whole @ &Whole { count, .. } in &wholes {
        let members = runs.iter().filter(|(_, run, _)| Whole::of(run) == *whole);
        let folders = members.clone().map(|(name, run, _)| (run.shard.number, name)).into_group_map();
        let which = match members.map(|(name, ..)| name).next().filter(|_| wholes.len() > 1) {
            Some(name) => format!(" of the run in {name}, whose seed, size, targets or settings not all others have,"),
            None => String::new(),
        };
        faults.extend((1..=count).filter_map(|number| match folders.get(&number).map(Vec::as_slice) {
            None => Some(format!("shard {number}/{count}{which} is missing")),
            Some([_]) => None,
            Some(names) => Some(format!("shard {number}/{count} is repeated, in {}", names.iter().join(" and "))),
        }));
    }
    faults
}

/// What the shards of one run have in common. Which of its targets can run depends on each shard's processor.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Whole<'a> {
    plan: Plan,
    count: u64,
    targets: BTreeSet<&'a String>,
}

impl Whole<'_> {
    fn of(run: &Run) -> Whole<'_> {
        let ready = run.plan.targets.iter().map(|(label, _)| label);
        Whole {
            plan: Plan { targets: Vec::new(), builds: BTreeMap::new(), ..run.plan.clone() },
            count: run.shard.count,
            targets: ready.chain(run.summary.left_out.iter().map(|it| &it.target)).collect(),
        }
    }
}

/// A target that two runs have, with different compilers. Of a run that recorded no builds, only the versions are known.
fn differing_compiler<'a>(first: &'a Run, second: &Run) -> Option<&'a String> {
    let differs = |(label, version): &&(String, String)| match [first, second].map(|run| run.plan.builds.get(label)) {
        [Some(ours), Some(theirs)] => ours != theirs,
        _ => first.shard.count > 1 && second.plan.targets.iter().any(|it| it.0 == *label && it.1 != *version),
    };
    first.plan.targets.iter().find(differs).map(|(label, _)| label)
}
