//! Turns reduced failures into findings, one for each cause.
//!
//! The findings depend on nothing but the [sightings](Sighting) and their order. A run can therefore be stored and go on
//! later, and shards can be joined, by entering the same sightings again.

mod describe;
mod same_cause;

use crate::triage::Reduced;
use describe::Suspect;
use lockstep_reports::{Finding, KnownIssues, Sighting};
use lockstep_targets::Sessions;
use lockstep_targets::catalog::Entry;
use same_cause::is_same_cause;
use std::collections::HashMap;

/// How many other cases a finding keeps.
const MAX_VARIATIONS: usize = 16;

/// The findings so far.
pub struct Ledger<'a> {
    /// What is marked as known.
    pub known: &'a KnownIssues,
    /// In the order found.
    pub findings: Vec<Finding>,
    /// The same order.
    pub sightings: Vec<Sighting>,
    /// The [place](Sighting::place) of what is filed next.
    pub place: (u64, u64),
    /// The positions of a sighting and of its finding, by its target and likeness.
    seen: HashMap<(String, String), (usize, usize)>,
    /// The findings that are filed under each key.
    keys: HashMap<String, Vec<usize>>,
}

/// Where a failure was filed.
#[derive(Clone, Copy, Debug)]
pub struct Filed {
    /// A position in the findings.
    pub index: usize,
    /// Whether the failure began that finding.
    pub is_first: bool,
}

impl<'a> Ledger<'a> {
    /// An empty ledger, which marks what is on this list as known.
    pub fn new(known: &'a KnownIssues) -> Ledger<'a> {
        let (findings, sightings, place, seen, keys) = Default::default();
        Ledger { known, findings, sightings, place, seen, keys }
    }

    /// The ledger that these sightings make, from one run or from several.
    pub fn restore(known: &'a KnownIssues, mut sightings: Vec<Sighting>) -> anyhow::Result<Ledger<'a>> {
        sightings.sort_by_key(|sighting| sighting.place);
        let described = sightings.iter().rev().filter_map(|it| Some((it.key.clone(), it.description.clone()?)));
        let (first_of_key, mut ledger) = (described.collect::<HashMap<_, _>>(), Ledger::new(known));
        for mut sighting in sightings {
            // A shard may have explained it by a case that another shard's earlier one has now displaced.
            let description = sighting.description.take().or_else(|| first_of_key.get(&sighting.key).cloned());
            let missing = anyhow::anyhow!("the run does not describe `{}`", sighting.key);
            ledger.enter(sighting, || description.ok_or(missing))?;
        }
        Ok(ledger)
    }

    /// Files a failure that `entry` showed. What is not known is run again first, and is flaky if it then goes right. The
    /// first of its kind is also run on the `others` of the same compiler.
    pub fn file(
        &mut self,
        sessions: &mut Sessions,
        entry: &Entry,
        reduced: &Reduced,
        others: &[Entry],
    ) -> anyhow::Result<Filed> {
        self.file_like(None, sessions, entry, reduced, others)
    }

    /// The same for a failure that [`count`](Self::count) is to recognise by `likeness`.
    pub fn file_like(
        &mut self,
        likeness: Option<&str>,
        sessions: &mut Sessions,
        entry: &Entry,
        reduced: &Reduced,
        others: &[Entry],
    ) -> anyhow::Result<Filed> {
        let is_new = |key: &str| self.seen.contains_key(&(entry.label.clone(), key.into()));
        let (suspect, known) = (Suspect::new(entry, reduced, self.known, is_new)?, self.known);
        let likeness = likeness.unwrap_or(&suspect.key);
        if let Some(filed) = self.count(entry, likeness) {
            return Ok(filed);
        }
        let rate = suspect.rate(sessions)?;
        let mark = |text: &str| if rate.is_some() { flaky(text) } else { text.into() };
        let sighting = Sighting {
            place: self.place,
            target: entry.label.clone(),
            likeness: mark(likeness),
            key: mark(&suspect.key),
            is_conclusive: suspect.is_conclusive(),
            occurrences: 1,
            description: None,
        };
        self.enter(sighting, || suspect.describe(sessions, others, rate, known))
    }

    /// Counts one more failure with this likeness, if the target has shown one that repeats.
    pub fn count(&mut self, entry: &Entry, likeness: &str) -> Option<Filed> {
        self.add(&entry.label, likeness, 1)
    }

    /// The same, if it has shown one that did not.
    pub fn count_flaky(&mut self, entry: &Entry, likeness: &str) -> Option<Filed> {
        self.count(entry, &flaky(likeness))
    }

    fn add(&mut self, target: &str, likeness: &str, occurrences: u64) -> Option<Filed> {
        let &(sighting, index) = self.seen.get(&(target.into(), likeness.into()))?;
        self.sightings[sighting].occurrences += occurrences;
        self.findings[index].occurrences += occurrences;
        Some(Filed { index, is_first: false })
    }

    /// Describing takes many compilations, so it is done only when no finding explains the sighting at once.
    fn enter(
        &mut self,
        mut sighting: Sighting,
        describe: impl FnOnce() -> anyhow::Result<Finding>,
    ) -> anyhow::Result<Filed> {
        if let Some(filed) = self.add(&sighting.target, &sighting.likeness, sighting.occurrences) {
            return Ok(filed);
        }
        if let Some(index) = self.filed_alike(&sighting, std::slice::from_ref(&sighting.target)) {
            return Ok(self.attach(sighting, index, false));
        }
        let finding = describe()?;
        let earlier = (self.filed_alike(&sighting, &finding.failing)).or_else(|| {
            self.findings.iter().position(|other| other.id == finding.id || is_same_cause(&finding, other))
        });
        let index = earlier.unwrap_or(self.findings.len());
        match self.findings.get_mut(index) {
            Some(Finding { variations, .. }) if variations.len() >= MAX_VARIATIONS => {}
            Some(earlier) => {
                earlier.variations.push(finding.case.clone());
                earlier.blame = earlier.blame.take().or(finding.blame.clone());
            }
            None => self.findings.push(Finding { occurrences: 0, ..finding.clone() }),
        }
        self.keys.entry(sighting.key.clone()).or_default().push(index);
        sighting.description = Some(finding);
        Ok(self.attach(sighting, index, earlier.is_none()))
    }

    /// Wrong results that need the same ops are one finding only if some target shows both, because two back ends can
    /// each get an op wrong in their own way.
    fn filed_alike(&self, sighting: &Sighting, failing: &[String]) -> Option<usize> {
        let overlaps = |&index: &usize| {
            sighting.is_conclusive || self.findings[index].failing.iter().any(|target| failing.contains(target))
        };
        self.keys.get(&sighting.key)?.iter().copied().find(overlaps)
    }

    fn attach(&mut self, sighting: Sighting, index: usize, is_first: bool) -> Filed {
        let finding = &mut self.findings[index];
        finding.occurrences += sighting.occurrences;
        if !finding.failing.contains(&sighting.target) {
            finding.failing.push(sighting.target.clone());
            finding.agreeing.retain(|target| *target != sighting.target);
        }
        self.seen.insert((sighting.target.clone(), sighting.likeness.clone()), (self.sightings.len(), index));
        self.sightings.push(sighting);
        Filed { index, is_first }
    }
}

/// Keeps what does not repeat apart from what does, so that it hides nothing.
fn flaky(text: &str) -> String {
    format!("flaky {text}")
}
