//! `lockstep fuzz`.

use super::{Context, Status};
use crate::campaign::{Campaign, Event};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};
use lockstep_reports::{Finding, Record, RunFolder, Summary};
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

const DEFAULT_TIME: Duration = Duration::from_secs(60);

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

#[derive(clap::Args)]
pub struct Arguments {
    /// Run for this long, such as `90s` or `10m` [default: 60s]
    #[arg(long, value_parser = duration, conflicts_with = "programs")]
    time: Option<Duration>,
    /// Run this many programs
    #[arg(long, value_name = "N")]
    programs: Option<NonZeroU64>,
    /// Decides every program and input [default: random]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Aim half of each Go target's programs at its rewrite rules
    #[arg(long)]
    rule_directed: bool,
    /// How many threads [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Where to write findings and `summary.json`
    #[arg(long, value_name = "DIR", default_value = "lockstep-out")]
    out: PathBuf,
}

fn duration(text: &str) -> Result<Duration, humantime::DurationError> {
    text.parse().map(Duration::from_secs).or_else(|_| humantime::parse_duration(text))
}

pub fn run(arguments: &Arguments, context: &mut Context) -> anyhow::Result<Status> {
    // The first Ctrl-C lets the batches under way finish. Findings are on disk as soon as they are made, so a second
    // can leave at once.
    ctrlc::set_handler(|| {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(130);
        }
    })?;
    let (known, selection, folder) =
        (context.known_issues()?, context.select(&[])?, RunFolder::create(&arguments.out)?);
    let time = arguments.time.or(arguments.programs.is_none().then_some(DEFAULT_TIME));
    let campaign = Campaign {
        targets: &selection.ready,
        known: &known,
        seed: arguments.seed.unwrap_or_else(|| fastrand::u32(..).into()),
        programs: arguments.programs.map(NonZeroU64::get),
        deadline: time.and_then(|time| Instant::now().checked_add(time)),
        interrupted: &INTERRUPTED,
        rule_directed: arguments.rule_directed,
        jobs: arguments.jobs.map_or_else(std::thread::available_parallelism, Ok)?.get(),
        isolation: context.isolation.clone(),
    };
    let complete = |summary: &Summary| Summary { left_out: selection.left_out.clone(), ..summary.clone() };
    let progress =
        ProgressBar::new_spinner().with_style(ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}")?);
    progress.set_message(format!("starting {} targets", selection.ready.len()));
    progress.enable_steady_tick(Duration::from_millis(200));
    let outcome = campaign.run(&mut |event| match event {
        Event::Found(finding) => {
            folder.write_finding(finding).and_then(|()| progress.suspend(|| announce(finding, &folder, context)))
        }
        Event::Progress(summary) => {
            let (programs, checks) = (HumanCount(summary.programs), HumanCount(summary.checks));
            let (new, known) = (summary.new_findings.len(), summary.known_findings.len());
            progress.set_message(format!("{programs} programs, {checks} checks, {new} new and {known} known findings"));
            folder.write_summary(&complete(summary))
        }
    });
    progress.finish_and_clear();

    let (summary, findings) = outcome?;
    findings.iter().try_for_each(|finding| folder.write_finding(finding))?;
    folder.write_summary(&complete(&summary))?;
    report_totals(&summary, context)?;
    Ok(match summary.checks {
        _ if !summary.new_findings.is_empty() => Status::Finding,
        0 if findings.is_empty() => Status::Unchecked,
        _ => Status::Clean,
    })
}

fn announce(finding: &Finding, folder: &RunFolder, context: &Context) -> anyhow::Result<()> {
    let path = folder.case_path(finding).display().to_string();
    let text =
        if finding.known { format!("{}\n", finding.headline()) } else { format!("\n{finding}  saved as  {path}\n\n") };
    context.print(&Record { file: Some(path), ..finding.record() }, text)
}

/// In JSON, the programs that are not findings get a line for each target and verdict.
fn report_totals(summary: &Summary, context: &Context) -> anyhow::Result<()> {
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
