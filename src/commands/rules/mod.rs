//! `lockstep rules`.

mod coverage;
mod meanings;
mod verdicts;

use super::{Context, Status};
use crate::campaign::STACK_SIZE;
use crate::rules::{Subject, open_tree, target_names};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;
use lockstep_rules::{Arch, Checker, Error, GoTree, Rule};
use lockstep_targets::go::Toolchain;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::collections::HashSet;
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Arguments {
    /// Files of rules; a file's name gives its architecture [default: all in the Go tree]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Also prove the rules, with Z3
    #[arg(long, conflicts_with = "on_compiler")]
    prove: bool,
    /// How long the solver may take over one question
    #[arg(long, value_name = "TIME", default_value = "2s", value_parser = humantime::parse_duration, requires = "prove")]
    time_limit: Duration,
    /// Do not try refuted rules on the compiler
    #[arg(long, conflicts_with = "on_compiler")]
    no_confirm: bool,
    /// Use this list of known refutations in place of the built-in one
    #[arg(long, value_name = "FILE", conflicts_with = "on_compiler")]
    known_rules: Option<PathBuf>,
    /// Instead, measure which rules fire on programs that are aimed at them
    #[arg(long, group = "on_compiler")]
    coverage: bool,
    /// Instead, check the meanings of ops against compiled code
    #[arg(long, group = "on_compiler")]
    meanings: bool,
    /// The most programs for each rule [default: 24 for --coverage, 2 for --meanings]
    #[arg(long, value_name = "N", requires = "on_compiler")]
    attempts: Option<NonZeroU64>,
    /// How many threads [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

/// The rules to work on, and the threads to do it.
struct Work {
    tree: Arc<GoTree>,
    rules: Vec<Rule>,
    /// The files that the user named, and that could be read.
    named: Vec<PathBuf>,
    pool: ThreadPool,
}

/// Some rules of one back end, and the targets to try them on.
struct BackEnd<'a> {
    arch: Arch,
    rules: Vec<&'a Rule>,
    subjects: Vec<Subject>,
}

pub fn run(arguments: &Arguments, context: &mut Context) -> anyhow::Result<Status> {
    let goroot = context.goroot.clone().map_or_else(|| Toolchain::find(None).map(|toolchain| toolchain.root), Ok)?;
    let (tree, jobs) = (open_tree(&goroot)?, arguments.jobs.map_or_else(std::thread::available_parallelism, Ok)?);
    let pool = ThreadPoolBuilder::new().num_threads(jobs.get()).stack_size(STACK_SIZE).build()?;
    let files = if arguments.files.is_empty() { tree.rule_files()? } else { arguments.files.clone() };
    let (mut rules, mut named, mut status) = (Vec::new(), arguments.files.clone(), Status::Unchecked);
    for (file, read) in pool.install(|| files.par_iter().map(|file| (file, tree.read_rules(file))).collect::<Vec<_>>())
    {
        named.retain(|it| it != file || read.is_ok());
        match read {
            Ok(more) => rules.extend(more),
            Err(Error::Rule { path, line, cause }) => status = context.refuse(&path, line.try_into().ok(), cause)?,
            Err(Error::File { path, cause } | Error::Solver { path, cause }) => {
                status = context.refuse(&path, None, cause)?
            }
        }
    }
    let misspelt = rules.iter().filter_map(|rule| Some((&rule.file, rule.line, tree.resolve_names(rule).err()?)));
    for (file, line, cause) in misspelt.dedup() {
        status = context.refuse(file, line.try_into().ok(), cause)?;
    }
    rules.retain(|rule| tree.resolve_names(rule).is_ok());
    let (work, attempts) = (Work { tree, rules, named, pool }, arguments.attempts.map(NonZeroU64::get));
    Ok(status.max(match arguments {
        _ if work.rules.is_empty() => Status::Unchecked,
        Arguments { coverage: true, .. } => coverage::run(&work, attempts.unwrap_or(24), context)?,
        Arguments { meanings: true, .. } => meanings::run(&work, attempts.unwrap_or(2), context)?,
        _ => verdicts::run(&work, arguments, context)?,
    }))
}

impl Work {
    /// Names each of the user's files that has none of these rules. What other files gave must not stand in for it.
    fn require_each_file<'a>(&self, checked: impl Iterator<Item = &'a Rule>) -> Status {
        let checked: HashSet<&PathBuf> = checked.map(|rule| &*rule.file).collect();
        let unchecked = self.named.iter().filter(|file| !checked.contains(file)).collect_vec();
        unchecked.iter().for_each(|file| eprintln!("{}: error: none of its rules was checked", file.display()));
        if unchecked.is_empty() { Status::Unchecked } else { Status::Unjudged }
    }

    /// The same for the rules that are tried on these back ends. Names the user's other rules too.
    fn require_each_file_on(&self, back_ends: &[BackEnd]) -> Status {
        let tried: HashSet<_> = back_ends.iter().flat_map(|it| &it.rules).map(|rule| rule.fingerprint()).collect();
        let (tried, others): (Vec<_>, Vec<_>) = self.rules.iter().partition(|rule| tried.contains(&rule.fingerprint()));
        for rule in others.into_iter().filter(|rule| self.named.contains(&rule.file)) {
            eprintln!("{}:{}: not checked: {}", rule.file.display(), rule.line, rule.text);
        }
        self.require_each_file(tried.into_iter())
    }

    /// The rules in scope by back end, each once, with its targets. Those that cannot run are left out with a note.
    fn back_ends(&self, context: &mut Context) -> anyhow::Result<Vec<BackEnd<'_>>> {
        let in_scope = self.rules.iter().filter(|rule| Checker::new(&self.tree).is_in_scope(rule));
        let groups = in_scope.unique_by(|rule| rule.fingerprint()).into_group_map_by(|rule| rule.arch);
        let mut back_ends = Vec::new();
        for (arch, rules) in groups.into_iter().sorted_by_key(|(arch, _)| *arch) {
            match subjects(arch, context) {
                Ok(subjects) => back_ends.push(BackEnd { arch, rules, subjects }),
                Err(error) => eprintln!("not checked: {arch}: {error:#}"),
            }
        }
        Ok(back_ends)
    }

    /// Works on each back end, in parallel.
    fn each<T: Sync, R: Send>(
        &self,
        task: &'static str,
        back_ends: &[T],
        work: impl Fn(&T) -> anyhow::Result<R> + Sync,
    ) -> anyhow::Result<Vec<R>> {
        let progress = progress(task, back_ends.len())?;
        let results = back_ends.par_iter().with_max_len(1).map(&work).inspect(|_| progress.inc(1));
        self.pool.install(|| results.collect())
    }
}

/// The targets of a back end that can run. It is an error if none can.
fn subjects(arch: Arch, context: &mut Context) -> anyhow::Result<Vec<Subject>> {
    let selection = context.selector.select(&target_names(arch).iter().copied().map_into().collect_vec())?;
    match selection.left_out.first() {
        Some(left_out) if selection.ready.is_empty() => anyhow::bail!("{}: {}", left_out.target, left_out.reason),
        _ => selection.ready.iter().map(Subject::new).collect(),
    }
}

fn progress(task: &'static str, steps: usize) -> anyhow::Result<ProgressBar> {
    let style = ProgressStyle::with_template("{spinner} {elapsed} {msg}: {human_pos} of {human_len}")?;
    let bar = ProgressBar::new(steps as u64).with_style(style).with_message(task).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(200));
    Ok(bar)
}

/// `part` and `whole`, and their ratio rounded down, as cells of a table.
pub(super) fn share(part: usize, whole: usize) -> [String; 3] {
    let tenths = (1000 * part).checked_div(whole).map(|tenths| format!("{}.{}%", tenths / 10, tenths % 10));
    [whole.to_string(), part.to_string(), tenths.unwrap_or_default()]
}
