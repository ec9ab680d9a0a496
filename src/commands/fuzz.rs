//! `lockstep fuzz`.

use super::keeper::{Keeper, Part, select};
use super::report::conclude;
use super::{Context, Status};
use crate::deadline::Deadline;
use lockstep_reports::{Record, Shard, Standing, Summary, in_short};
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::time::{Duration, Instant};

const DEFAULT_TIME: Duration = Duration::from_secs(60);

#[derive(Clone, clap::Args)]
pub struct Arguments {
    /// Run for this long, such as `90s` or `10m` [default: 60s for fuzz, 10m for gate]
    #[arg(long, value_parser = duration, conflicts_with = "programs")]
    pub time: Option<Duration>,
    /// Generate this many programs, in all shards together
    #[arg(long, value_name = "N")]
    pub programs: Option<NonZeroU64>,
    /// Decides every program and input [default: random, or with --shard the day's number]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Aim half of each Go target's programs at its rewrite rules
    #[arg(long)]
    pub rule_directed: bool,
    /// Keep the programs that fire new rules, and give more time to what still finds something new
    #[arg(long, conflicts_with_all = ["programs", "shard"])]
    pub steer: bool,
    /// How many threads [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Do only the m-th of n parts of the work, from 1/n to n/n; `merge` joins them
    #[arg(long, value_name = "m/n")]
    pub shard: Option<Shard>,
    /// Where to write the run. An unfinished run with the same settings is resumed
    #[arg(long, value_name = "DIR", default_value = "lockstep-out")]
    pub out: PathBuf,
}

impl Arguments {
    /// How long the run is, unless it has a set size.
    pub fn time(&self, default: Duration) -> Option<Duration> {
        self.time.or(self.programs.is_none().then_some(default))
    }
}

pub fn duration(text: &str) -> Result<Duration, humantime::DurationError> {
    text.parse().map(Duration::from_secs).or_else(|_| humantime::parse_duration(text))
}

pub fn run(arguments: &Arguments, context: &mut Context) -> anyhow::Result<Status> {
    let (started, time) = (Instant::now(), arguments.time(DEFAULT_TIME));
    let (known, selection) = (context.known_issues()?, select(context, Deadline::after(started, time))?);
    let settings = format!("fuzz {:?}", context.forbidden.names());
    let (mut keeper, mut books) = Keeper::open(arguments, (started, time), &settings, &selection, &known, context)?;
    keeper.fuzz(&mut books, &selection.ready, &known, Part::Rest, context)?;
    let (run, findings) = keeper.close(&mut books)?;
    report_totals(&run.summary, context)?;
    let outcome = run.verdict(findings);
    if !outcome.incomplete.is_empty() {
        let (word, reasons) = (Standing::Incomplete, in_short(&outcome.incomplete));
        context.print(&Record::new(word).saying(&reasons), format_args!("{word}: {reasons}\n"))?;
    }
    Ok(conclude(&run, findings, context))
}

/// In JSON, the programs that are not findings get a line for each target and verdict.
pub fn report_totals(summary: &Summary, context: &Context) -> anyhow::Result<()> {
    for totals in &summary.targets {
        for (verdict, &programs) in totals.programs.iter().filter(|(verdict, _)| !verdict.is_finding()) {
            context.print(
                &Record { target: Some(totals.target.clone()), programs: Some(programs), ..Record::new(verdict) },
                "",
            )?;
        }
    }
    context.say(format_args!("\n{summary}"))
}
