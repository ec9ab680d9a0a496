//! The command line, a file for each command.

mod check;
mod context;
mod equiv;
mod eval;
mod fmt;
mod fuzz;
mod reduce;
mod replay;
mod rules;
mod setup;
mod source;
mod targets;

use clap::{Parser, Subcommand};
use context::{Context, Options};

/// Finds arithmetic that real compilers get wrong.
///
/// Exit 0: checked, nothing wrong. Exit 1: a finding. Exit 2: bad input, a named target that cannot run, or nothing
/// checked.
#[derive(Parser)]
#[command(name = "lockstep", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    options: Options,
}

#[derive(Subcommand)]
enum Command {
    /// Generate programs, compare them on each target, and reduce what fails
    Fuzz(fuzz::Arguments),
    /// Compare your programs on each target
    Check(check::Arguments),
    /// Run programs on the reference alone
    Eval(eval::Arguments),
    /// Test that a rewritten program stays within what the original allows
    Equiv(equiv::Arguments),
    /// Shrink a failing case, or an artifact of `cargo fuzz`
    Reduce(reduce::Arguments),
    /// Parse, verify and print a file
    Fmt(fmt::Arguments),
    /// Replay a corpus against the known issues
    Replay(replay::Arguments),
    /// Test or prove the Go compiler's rewrite rules
    Rules(rules::Arguments),
    /// Show which targets are ready, and why the others are not
    Targets,
    /// Install what is missing, such as `go`, `go@1.22.5` or `z3`
    Setup(setup::Arguments),
    /// Run a Go program that was built for wasip1, for another Lockstep
    #[command(hide = true)]
    Wasi { module: std::path::PathBuf },
    /// Host the compilers that are linked in, for another Lockstep
    #[command(hide = true)]
    Worker,
}

/// How a command ended. The greatest of a command's results is its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    /// Nothing was checked.
    Unchecked,
    /// Something was checked, and nothing is wrong.
    Clean,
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
            Status::Unchecked | Status::BadInput => 2,
        }
    }
}

impl Cli {
    /// Runs the command.
    pub fn run(self) -> anyhow::Result<Status> {
        let thread = std::thread::Builder::new().stack_size(crate::campaign::STACK_SIZE).spawn(|| self.dispatch())?;
        let status =
            thread.join().map_err(|_| anyhow::anyhow!("this is a fault in Lockstep itself; please report it"))??;
        if status == Status::Unchecked {
            eprintln!("error: nothing was checked");
        }
        Ok(status)
    }

    fn dispatch(self) -> anyhow::Result<Status> {
        let context = || Context::new(self.options);
        match self.command {
            Command::Fuzz(arguments) => fuzz::run(&arguments, &mut context()?),
            Command::Check(arguments) => check::run(&arguments, &mut context()?),
            Command::Eval(arguments) => eval::run(&arguments, &mut context()?),
            Command::Equiv(arguments) => equiv::run(&arguments, &context()?),
            Command::Reduce(arguments) => reduce::run(&arguments, &mut context()?),
            Command::Fmt(arguments) => fmt::run(&arguments, &context()?),
            Command::Replay(arguments) => replay::run(&arguments, &mut context()?),
            Command::Rules(arguments) => rules::run(&arguments, &mut context()?),
            Command::Targets => targets::run(&mut context()?),
            Command::Setup(arguments) => setup::run(&arguments, &context()?),
            Command::Wasi { module } => lockstep_targets::go::wasi::run(&module).map(|()| Status::Clean),
            Command::Worker => lockstep_targets::worker::serve().map(|()| Status::Clean),
        }
    }
}
