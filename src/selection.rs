//! Which targets to use, and which of them can run here.

use anyhow::bail;
use itertools::Itertools;
use lockstep_reports::LeftOut;
use lockstep_targets::Broken;
use lockstep_targets::catalog::{self, Entry};
use std::collections::HashMap;

/// All targets. Each is asked at most once whether it can run.
pub struct Selector {
    entries: Vec<Entry>,
    obstacles: HashMap<String, Option<anyhow::Error>>,
}

/// The targets that some patterns name.
#[derive(Default)]
pub struct Selection {
    /// Those that can run.
    pub ready: Vec<Entry>,
    /// Those that cannot.
    pub left_out: Vec<LeftOut>,
    /// The first pattern of whose targets none can run, or else the first target that is broken, with the reason.
    pub unmet: Option<String>,
}

impl Selector {
    /// Chooses among these.
    pub fn new(entries: Vec<Entry>) -> Selector {
        Selector { entries, obstacles: HashMap::new() }
    }

    /// The entries that any of the patterns names, whether or not they can run. No patterns name all.
    pub fn named(&self, patterns: &[String]) -> anyhow::Result<Vec<Entry>> {
        if patterns.is_empty() {
            return Ok(self.entries.clone());
        }
        let named: Vec<_> =
            patterns.iter().map(|pattern| catalog::matching(&self.entries, pattern)).flatten_ok().try_collect()?;
        Ok(named.into_iter().unique_by(|entry| entry.target.name().to_owned()).collect())
    }

    /// Why a target cannot run here, if it cannot.
    pub fn obstacle(&mut self, entry: &Entry) -> Option<String> {
        let obstacle = self.obstacles.entry(entry.target.name().into()).or_insert_with(|| entry.target.start().err());
        obstacle.as_ref().map(|error| format!("{error:#}"))
    }

    /// Sorts the named targets into those that can run and those that cannot.
    pub fn select(&mut self, patterns: &[String]) -> anyhow::Result<Selection> {
        let mut selection = Selection::default();
        for entry in self.named(patterns)? {
            match self.obstacle(&entry) {
                Some(reason) => {
                    if self.obstacles[entry.target.name()].as_ref().is_some_and(|error| error.is::<Broken>()) {
                        selection.unmet.get_or_insert(format!("{} cannot run: {reason}", entry.label));
                    }
                    selection.left_out.push(LeftOut { target: entry.label, reason });
                }
                None => selection.ready.push(entry),
            }
        }
        for pattern in patterns.iter().rev() {
            let obstacles: Option<Vec<_>> =
                catalog::matching(&self.entries, pattern)?.iter().map(|entry| self.obstacle(entry)).collect();
            selection.unmet =
                obstacles.map(|obstacles| format!("{pattern} cannot run: {}", obstacles[0])).or(selection.unmet);
        }
        Ok(selection)
    }
}

impl Selection {
    /// Refuses a selection in which a pattern has no target that can run.
    pub fn required(self) -> anyhow::Result<Selection> {
        match self.unmet {
            Some(reason) => bail!(reason),
            None if self.ready.is_empty() => bail!("no target can run here; `lockstep targets` says why"),
            None => Ok(self),
        }
    }

    /// A line for each reason why targets are left out.
    pub fn notes(&self) -> Vec<String> {
        let reasons = self.left_out.iter().map(|left_out| &left_out.reason).unique();
        let note = |reason: &String| {
            let targets = self
                .left_out
                .iter()
                .filter(|left_out| left_out.reason == *reason)
                .map(|left_out| &left_out.target)
                .collect_vec();
            let more = if targets.len() > 4 { format!(" and {} more", targets.len() - 4) } else { String::new() };
            format!("not checked: {}{more}: {reason}", targets.iter().take(4).join(", "))
        };
        reasons.map(note).collect()
    }
}
