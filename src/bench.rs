//! What a campaign costs. It runs in a process of its own, so that all its descendants' time and memory can be counted.

use crate::processes::{descendants, status};
use anyhow::{Context, ensure};
use lockstep_reports::Summary;
use rustix::process::{WaitOptions, getpid, set_child_subreaper, wait};
use serde::{Deserialize, Serialize};
use std::fs;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

/// How often memory is read during a run of the intended length.
const SAMPLES: u32 = 50;

/// What a campaign says of itself when it ends.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outcome {
    /// What it did.
    pub summary: Summary,
    /// The CPU time of Lockstep's own work.
    pub own: Duration,
    /// That of compilers that are linked in.
    pub linked_in: Duration,
    /// How long it took.
    pub wall: Duration,
}

/// That, and what was seen from outside.
#[derive(Clone, Debug)]
pub struct Cost {
    /// What it said.
    pub outcome: Outcome,
    /// The CPU time of all its processes.
    pub cpu: Duration,
    /// The most kibibytes that they held together, in the first tenth of the time and in all of it.
    pub memory: [u64; 2],
}

/// Runs a command that takes about this long, and prints an [`Outcome`]. This process must have no other children.
pub fn measure(command: &mut Command, time: Duration) -> anyhow::Result<Cost> {
    // Workers that outlive their parents for a moment then become this process's children, and are counted too.
    set_child_subreaper(Some(getpid()))?;
    let (before, started, mut memory) = (time_of_children()?, Instant::now(), [0; 2]);
    let child = command.stdout(Stdio::piped()).spawn()?;
    let output = std::thread::spawn(|| child.wait_with_output());
    while !output.is_finished() {
        let peaks = &mut memory[usize::from(started.elapsed() > time / 10)..];
        let held = memory_of_descendants();
        peaks.iter_mut().for_each(|peak| *peak = held.max(*peak));
        std::thread::sleep(time / SAMPLES);
    }
    let output = output.join().expect("waiting does not panic")?;
    while wait(WaitOptions::empty()).is_ok() {}
    ensure!(output.status.success(), "the campaign failed");
    Ok(Cost { outcome: serde_json::from_slice(&output.stdout)?, cpu: time_of_children()? - before, memory })
}

/// Of those that have ended. Linux counts in hundredths of a second.
fn time_of_children() -> anyhow::Result<Duration> {
    Ok(Duration::from_millis(10 * status("self").context("cannot read /proc/self/stat")?[13..15].iter().sum::<u64>()))
}

/// A page that several of them share is counted once.
fn memory_of_descendants() -> u64 {
    let held = |id: u64| {
        let maps = fs::read_to_string(format!("/proc/{id}/smaps_rollup")).ok()?;
        maps.lines().find_map(|line| line.strip_prefix("Pss:")?.split_whitespace().next()?.parse::<u64>().ok())
    };
    descendants().into_iter().filter_map(held).sum()
}
