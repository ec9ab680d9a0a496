//! What a campaign costs. It runs in a process of its own, so that all its descendants' time and memory can be counted.

use anyhow::{Context, ensure};
use itertools::Itertools;
use rustix::process::{WaitOptions, getpid, set_child_subreaper, wait};
use serde::{Deserialize, Serialize};
use std::fs;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// How often memory is read during a run of the intended length.
const SAMPLES: u32 = 50;

/// What a campaign says of itself when it ends.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Account {
    /// How many programs were put to a target, each counted once for each target.
    pub compilations: u64,
    /// How many results were compared.
    pub checks: u64,
    /// The CPU time of Lockstep's own work.
    pub own: Duration,
    /// That of compilers that are linked in.
    pub linked_in: Duration,
    /// How long it took.
    pub wall: Duration,
}

/// That, and what was seen from outside.
#[derive(Clone, Copy, Debug)]
pub struct Cost {
    /// Its own account.
    pub account: Account,
    /// The CPU time of all its processes.
    pub cpu: Duration,
    /// The most kibibytes that they held together, in the first tenth of the time and in all of it.
    pub memory: [u64; 2],
}

/// Runs a command that takes about this long, and prints an [`Account`]. This process must have no other children.
pub fn measure(command: &mut Command, time: Duration) -> anyhow::Result<Cost> {
    // Workers that outlive their parents for a moment then become this process's children, and are counted too.
    set_child_subreaper(Some(getpid()))?;
    let (before, started, mut memory) = (time_of_children()?, Instant::now(), [0; 2]);
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    while child.try_wait()?.is_none() {
        let peaks = &mut memory[usize::from(started.elapsed() > time / 10)..];
        let held = memory_of_descendants();
        peaks.iter_mut().for_each(|peak| *peak = held.max(*peak));
        std::thread::sleep(time / SAMPLES);
    }
    let output = child.wait_with_output()?;
    while wait(WaitOptions::empty()).is_ok() {}
    ensure!(output.status.success(), "the campaign failed");
    Ok(Cost { account: serde_json::from_slice(&output.stdout)?, cpu: time_of_children()? - before, memory })
}

/// The fields of `/proc/ID/stat` from the third on, as numbers.
fn status(process: &str) -> Option<Vec<u64>> {
    let text = fs::read_to_string(format!("/proc/{process}/stat")).ok()?;
    Some(text.rsplit_once(')')?.1.split_whitespace().map(|field| field.parse().unwrap_or(0)).collect())
}

/// Of those that have ended. Linux counts in hundredths of a second.
fn time_of_children() -> anyhow::Result<Duration> {
    Ok(Duration::from_millis(10 * status("self").context("cannot read /proc/self/stat")?[13..15].iter().sum::<u64>()))
}

/// A page that several of them share is counted once.
fn memory_of_descendants() -> u64 {
    let processes = fs::read_dir("/proc").into_iter().flatten().flatten();
    let ids = processes.filter_map(|entry| entry.file_name().to_str()?.parse::<u64>().ok());
    let mut children = ids.filter_map(|id| Some((status(&id.to_string())?[1], id))).into_group_map();
    let (mut waiting, mut total) = (children.remove(&std::process::id().into()).unwrap_or_default(), 0);
    while let Some(id) = waiting.pop() {
        waiting.extend(children.remove(&id).unwrap_or_default());
        let maps = fs::read_to_string(format!("/proc/{id}/smaps_rollup")).unwrap_or_default();
        let share = maps.lines().find_map(|line| line.strip_prefix("Pss:")?.split_whitespace().next()?.parse().ok());
        total += share.unwrap_or(0);
    }
    total
}
