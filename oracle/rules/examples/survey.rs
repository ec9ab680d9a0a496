//! Checks rule files and prints every report as JSON, then the table by architecture.
//!
//! `survey GOROOT [FILE...]` tests. With `Z3` naming the solver it also proves, caching in the folder `CACHE`.

use std::env;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use lockstep_rules::{Checker, GoTree, Solver, Summary};

const TIME_LIMIT: Duration = Duration::from_secs(2);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let start = Instant::now();
    let mut paths = env::args_os().skip(1).map(PathBuf::from);
    let tree = GoTree::open(&paths.next().ok_or("usage: survey GOROOT [FILE...]")?)?;
    let files = if paths.len() == 0 { tree.rule_files()? } else { paths.collect() };
    let rules = files.iter().map(|file| tree.read_rules(file)).collect::<Result<Vec<_>, _>>()?.concat();

    let cache = env::var_os("CACHE").map(PathBuf::from);
    let solver = env::var_os("Z3").map(|z3| Solver::new(z3.as_ref(), TIME_LIMIT, cache.as_deref())).transpose()?;
    let checker = solver.iter().fold(Checker::new(&tree), Checker::proving);
    let reports = checker.check_all(&rules, |report| println!("{}", serde_json::json!(report)))?;

    let summary = Summary::new(&reports);
    eprintln!("{summary}\n{} of {} in scope decided in {:.2?}", summary.decided(), summary.in_scope(), start.elapsed());
    Ok(())
}
