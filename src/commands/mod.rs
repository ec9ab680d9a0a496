//! The command line, a file for each command.

mod accept;
mod bench;
mod bisect;
mod check;
mod configuration;
mod context;
mod coverage;
mod equiv;
mod eval;
mod fmt;
mod fuzz;
mod gate;
mod interruption;
mod keeper;
mod known;
mod reduce;
mod replay;
mod report;
mod rules;
mod setup;
mod shares;
mod source;
mod survey;
mod sweep;
mod targets;

use clap::{CommandFactory, Parser, Subcommand};
use context::{Context, Options};
use lockstep_reports::Account;
use lockstep_targets::stop;
use std::time::Duration;

/// How long an interrupted command may take to end by itself, if it has a run to write up and if it has none.
const TIME_TO_WRITE_UP: Duration = Duration::from_secs(8);
const TIME_TO_STOP: Duration = Duration::from_secs(1);

/// Finds arithmetic that real compilers get wrong.
///
/// Exit 0: checked, nothing wrong. Exit 1: a finding. Exit 2: anything else, such as bad input, a named target on which
/// nothing was judged, or an interruption.
#[derive(Parser)]
#[command(name = "lockstep", version, after_help = examples("", &["setup go", "fuzz --time 5m", "check case.mlir -t 'go/*'", "gate"]))]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Generate programs, compare them on each target, and reduce what fails
    #[command(after_help = examples("fuzz", &["", "-t 'go/ppc64*' --time 10m", "--programs 100000 --seed 7 --shard 2/4 --out shard-2"]))]
    Fuzz(fuzz::Arguments),
    /// Compare each op alone, on each type and target, and measure its error
    #[command(after_help = examples("sweep", &["-t tf/x86_64/kernels", "-t 'litert/*' --op 'tfl.*' --type qi8"]))]
    Sweep(sweep::Arguments),
    /// Compare your programs on each target
    #[command(after_help = examples("check", &["case.mlir -t 'cranelift/*'", "model.mlir -t xla/x86_64 --input x.npy", "case.mlir --goroot ~/src/go --git-bisect"]))]
    Check {
        #[command(flatten)]
        arguments: check::Arguments,
        /// Exit 125 in place of 2, so that `git bisect run` skips a commit that cannot be tested
        #[arg(long)]
        git_bisect: bool,
    },
    /// Run programs on the reference alone
    #[command(after_help = examples("eval", &["case.mlir", "model.mlir --input x.npy --input y.npy"]))]
    Eval(eval::Arguments),
    /// Test that a rewritten program stays within what the original allows
    #[command(after_help = examples("equiv", &["model.mlir folded.mlir", "model.mlir narrowed.mlir --narrow-to bf16"]))]
    Equiv(equiv::Arguments),
    /// Shrink a failing case, or an artifact of `cargo fuzz`
    #[command(after_help = examples("reduce", &["case.mlir -t go/arm64 --out reduced"]))]
    Reduce(reduce::Arguments),
    /// Parse, verify and print a file
    #[command(after_help = examples("fmt", &["case.mlir"]))]
    Fmt(fmt::Arguments),
    /// Replay a corpus against the known issues
    #[command(after_help = examples("replay", &["", "corpora/go -t go/amd64"]))]
    Replay(replay::Arguments),
    /// Test or prove the Go compiler's rewrite rules
    #[command(after_help = examples("rules", &["", "PPC64.rules --prove", "--coverage --goroot ~/src/go"]))]
    Rules(rules::Arguments),
    /// The nightly check: rules, corpus, sweep and fuzzing. Fails only for something new
    #[command(after_help = examples("gate", &["", "--time 2h --seed 41 --shard 1/8 --out shard-1"]))]
    Gate(gate::Arguments),
    /// Add a finding to the corpus, as a known issue
    #[command(after_help = examples("accept", &["lockstep-out/findings/go-mismatch-1a2b3c4d --link https://go.dev/issue/79182"]))]
    Accept(accept::Arguments),
    /// Join the folders of a run's shards, and report on the whole
    #[command(after_help = examples("merge", &["shard-* --out tonight --previous last-night"]))]
    Merge(report::MergeArguments),
    /// Write a run's reports: HTML, JSON, JUnit and Markdown
    #[command(after_help = examples("report", &["lockstep-out", "tonight --previous last-night"]))]
    Report(report::Arguments),
    /// Find the first release on which a case fails, and the first that fixes it
    #[command(after_help = examples("bisect", &["case.mlir", "case.mlir 1.24.0 1.25.0 ~/src/go", "case.mlir old/bin/python new/bin/python"]))]
    Bisect(bisect::Arguments),
    /// Measure a campaign's speed, scaling and memory on each target
    #[command(after_help = examples("bench", &["-t go/amd64 -t xla/x86_64", "-t 'cranelift/*' --together --time 2m"]))]
    Bench(bench::Arguments),
    /// Measure which of Cranelift's rules a campaign's programs fire
    #[command(after_help = examples("coverage", &["", "-t cranelift/s390x --programs 200000 --json"]))]
    Coverage(coverage::Arguments),
    /// Show which targets are ready, and why the others are not
    #[command(after_help = examples("targets", &["", "-t 'go/*'"]))]
    Targets,
    /// Install what is missing, such as `go`, `go@1.22.5` or `z3`
    #[command(after_help = examples("setup", &["go@1.22.5", "ml z3"]))]
    Setup(setup::Arguments),
    /// Print the script that completes Lockstep's commands in a shell
    #[command(after_help = examples("completions", &["bash > ~/.local/share/bash-completion/completions/lockstep"]))]
    Completions { shell: clap_complete::Shell },
    /// Print which programs a compiler refuses, for the script that records what it lacks
    #[command(hide = true)]
    Survey(survey::Arguments),
    /// Run a Go program that was built for wasip1, for another Lockstep
    #[command(hide = true)]
    Wasi { module: std::path::PathBuf },
    /// Host the compilers that are linked in, for another Lockstep
    #[command(hide = true)]
    Worker,
}

fn examples(command: &str, arguments: &[&str]) -> String {
    let line = |arguments: &&str| {
        format!("\n  {}", itertools::join(["lockstep", command, arguments].iter().filter(|it| !it.is_empty()), " "))
    };
    format!("Examples:{}", arguments.iter().map(line).collect::<String>())
}

/// How a command ended. The greatest of a command's results is its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Nothing was checked.
    Unchecked,
    /// Something was checked, and nothing is wrong.
    Clean,
    /// Something that was asked for was not judged, or too little of it was.
    Unjudged,
    /// There is a finding.
    Finding,
    /// An input was refused, or a target that was named cannot run.
    BadInput,
}

impl Status {
    /// The exit code.
    pub fn code(self) -> u8 {
        match self {
            Status::Clean => 0,
            Status::Finding => 1,
            Status::Unchecked | Status::Unjudged | Status::BadInput => 2,
        }
    }
}

impl Cli {
    /// The exit code that takes the place of 2.
    pub fn code_for_bad_input(&self) -> u8 {
        if matches!(self.command, Command::Check { git_bisect: true, .. }) { 125 } else { Status::BadInput.code() }
    }

    /// Runs the command.
    pub fn run(self) -> anyhow::Result<Status> {
        match self.command {
            Command::Wasi { module } => return on_large_stack(move || lockstep_targets::go::wasi::run(&module)),
            Command::Worker => return on_large_stack(lockstep_targets::worker::serve),
            _ => {}
        }
        let is_a_run = matches!(self.command, Command::Fuzz(_) | Command::Gate(_) | Command::Sweep(_));
        match interruption::supervise(if is_a_run { TIME_TO_WRITE_UP } else { TIME_TO_STOP }, || self.dispatch())? {
            // A run's own verdict allows for the interruption, and its reports say the same.
            Some(status) if is_a_run || !stop::is_interrupted() => Ok(status),
            _ => anyhow::bail!("interrupted before it was done"),
        }
    }

    fn dispatch(self) -> anyhow::Result<Status> {
        if let Command::Completions { shell } = self.command {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "lockstep", &mut script);
            return context::write_out(&String::from_utf8(script)?).map(|()| Status::Clean);
        }
        // This comes before all that can fail, so that no failure leaves an earlier verdict standing.
        match &self.command {
            Command::Fuzz(fuzz::Arguments { out, .. }) => keeper::supersede(out)?,
            Command::Gate(arguments) => keeper::supersede(&arguments.run.out)?,
            Command::Merge(arguments) => arguments.supersede()?,
            Command::Sweep(arguments) => arguments.supersede()?,
            _ => {}
        }
        let context = &mut Context::new(self.options)?;
        let status = match self.command {
            Command::Fuzz(arguments) => fuzz::run(&arguments, context),
            Command::Sweep(arguments) => sweep::run(&arguments, context),
            Command::Check { arguments, .. } => check::run(&arguments, context),
            Command::Eval(arguments) => eval::run(&arguments, context),
            Command::Equiv(arguments) => equiv::run(&arguments, context),
            Command::Reduce(arguments) => reduce::run(&arguments, context),
            Command::Fmt(arguments) => fmt::run(&arguments, context),
            Command::Replay(arguments) => replay::run(&arguments, context),
            Command::Rules(arguments) => rules::run(&arguments, context),
            Command::Gate(arguments) => gate::run(&arguments, context),
            Command::Accept(arguments) => accept::run(&arguments, context),
            Command::Merge(arguments) => report::merge(&arguments, context),
            Command::Report(arguments) => report::run(&arguments, context),
            Command::Bisect(arguments) => bisect::run(&arguments, context),
            Command::Bench(arguments) => bench::run(&arguments, context),
            Command::Coverage(arguments) => coverage::run(&arguments, context),
            Command::Survey(arguments) => survey::run(&arguments, context),
            Command::Targets => targets::run(context),
            Command::Setup(arguments) => setup::run(&arguments, context),
            Command::Completions { .. } | Command::Wasi { .. } | Command::Worker => unreachable!("it has been run"),
        };
        Ok(settle(status?, &context.account))
    }
}

/// A target that was asked for and judged nothing decides the exit code, whatever else the command found.
fn settle(status: Status, account: &Account) -> Status {
    let gaps = account.gaps();
    // After an interruption, that is the cause.
    if !stop::is_interrupted() {
        gaps.iter().for_each(|gap| eprintln!("error: {gap}"));
        if gaps.is_empty() && status == Status::Unchecked {
            eprintln!("error: nothing was checked");
        }
    }
    if gaps.is_empty() { status } else { Status::BadInput }
}

/// For the commands that serve another Lockstep, which ends them itself.
fn on_large_stack(serve: impl FnOnce() -> anyhow::Result<()> + Send + 'static) -> anyhow::Result<Status> {
    let thread = std::thread::Builder::new().stack_size(crate::campaign::STACK_SIZE).spawn(serve)?;
    thread.join().map_err(|_| anyhow::anyhow!("this is a fault in Lockstep itself; please report it"))??;
    Ok(Status::Clean)
}
