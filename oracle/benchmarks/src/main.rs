//! Prints the tables of both benchmarks.

use clap::Parser;
use lockstep_benchmarks::Benchmarks;
use std::process::ExitCode;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Measures how often the judge flags a legal result, and how often it catches a planted fault. Exits with 1 if there is a
/// false alarm.
#[derive(Parser)]
struct Arguments {
    #[command(flatten)]
    benchmarks: Benchmarks,
    /// How many threads to use [default: one for each core]
    #[arg(long, default_value_t = 0, hide_default_value = true)]
    jobs: usize,
    /// Also prints a note on each false alarm, each missed fault and each program that was too wide
    #[arg(long)]
    notes: bool,
}

fn main() -> Result<ExitCode, rayon::ThreadPoolBuildError> {
    let Arguments { benchmarks, jobs, notes } = Arguments::parse();
    let report = rayon::ThreadPoolBuilder::new().num_threads(jobs).build()?.install(|| benchmarks.run());
    let total = report.total();
    if notes || benchmarks.reduce || benchmarks.position.is_some() {
        total.notes.iter().for_each(|note| println!("{note}"));
    }
    println!("{report}");
    Ok(ExitCode::from(u8::from(total.false_alarms > 0)))
}
