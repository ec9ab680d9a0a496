//! `run.json`: all that is needed to go on with a run, to join it with others, or to report on it.

use crate::{Finding, Gate, RUN_FORMAT, Summary};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt::{self, Display};
use std::str::FromStr;
use std::time::Duration;

/// The most shards that a run may have.
const MAX_SHARDS: u64 = 100_000;

/// A run of `fuzz` or `gate`, at a moment between two batches.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    /// [`RUN_FORMAT`].
    pub version: u32,
    /// What was asked for.
    pub plan: Plan,
    /// The part of that which this run does.
    pub shard: Shard,
    /// How far it has come, unless it is finished.
    pub progress: Option<Progress>,
    /// The counts.
    pub summary: Summary,
    /// For each target and op, how many generated programs with that op were checked.
    pub exercised: BTreeMap<String, BTreeMap<String, u64>>,
    /// The findings follow from these, taken in order.
    pub sightings: Vec<Sighting>,
    /// What a gate checks besides generated programs.
    pub gate: Option<Gate>,
    /// Whether a later run was started in its folder, and failed before it could take this one's place.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_superseded: bool,
}

/// Runs with the same plan divide their work in the same way.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Plan {
    /// Decides every program and input.
    pub seed: u64,
    /// How many programs all shards together generate.
    pub programs: Option<u64>,
    /// How long each shard runs.
    pub time: Option<Duration>,
    /// Each target's label, with its compiler's version.
    pub targets: Vec<(String, String)>,
    /// What tells the build of each target's compiler from any other, by the target's label.
    #[serde(default)]
    pub builds: BTreeMap<String, String>,
    /// A digest of every other setting that changes the result, the known issues among them.
    pub settings: String,
}

/// Where an unfinished run goes on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    /// The first batch that has not been filed.
    pub next_batch: u64,
    /// The time used so far.
    pub spent: Duration,
}

/// The `number`-th of `count` parts, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    /// Which part.
    pub number: u64,
    /// Of how many.
    pub count: u64,
}

/// All failures on one target that look alike.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sighting {
    /// The stage and the batch of the first. They are the same in whichever shard it is.
    pub place: (u64, u64),
    /// The target's label.
    pub target: String,
    /// What they have in common.
    pub likeness: String,
    /// The first one's known issue, or its signature, or the ops that it needs.
    pub key: String,
    /// Whether the key alone names the cause, on any target.
    pub is_conclusive: bool,
    /// How many there were.
    pub occurrences: u64,
    /// The first one in full, unless an earlier finding explained it at sight.
    pub description: Option<Finding>,
}

impl Run {
    /// A run that has not begun.
    pub fn new(plan: Plan, shard: Shard) -> Run {
        let empty = |(target, version): &(String, String)| crate::TargetSummary {
            target: target.clone(),
            compiler_version: version.clone(),
            ..Default::default()
        };
        let targets = plan.targets.iter().map(empty).collect();
        let summary = Summary { version: RUN_FORMAT, seed: plan.seed, targets, ..Default::default() };
        Run { version: RUN_FORMAT, plan, shard, progress: Some(Progress::default()), summary, ..Default::default() }
    }
}

impl Shard {
    /// Whether the piece of work with this number is the shard's.
    pub fn takes(self, work: u64) -> bool {
        work % self.count == self.number - 1
    }
}

impl Default for Shard {
    fn default() -> Shard {
        Shard { number: 1, count: 1 }
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Shard, String> {
        let parts = text.split_once('/').and_then(|(number, count)| number.parse().ok().zip(count.parse().ok()));
        let parts = parts.filter(|&(number, count)| (1..=count).contains(&number) && count <= MAX_SHARDS);
        parts
            .map(|(number, count)| Shard { number, count })
            .ok_or_else(|| format!("a shard is m/n, with m from 1 to n, and n at most {MAX_SHARDS}"))
    }
}

impl Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(text: String) -> Result<Shard, String> {
        text.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> String {
        shard.to_string()
    }
}
