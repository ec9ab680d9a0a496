//! Drives real compilers: a program and rows of input go in, and what the compiled code did comes out.
//!
//! Nothing here judges a result. Each compiler has a module that implements [`Target`]; [`catalog`] lists them all, and
//! [`Sessions`] keeps them running between batches.

pub mod catalog;
mod content;
mod cranelift;
mod emulator;
pub mod expand;
pub mod go;
mod guard;
mod health;
pub mod lacks;
pub mod meter;
pub mod ml;
mod process;
mod sessions;
pub mod stop;
mod support;
mod wasmtime;
mod wire;
pub mod worker;

pub use cranelift::isle;
pub use health::Broken;
use lockstep_interp::Contract;
use lockstep_ir::{Outcome, Program, Results, Table};
use serde::{Deserialize, Serialize};
pub use sessions::{Isolation, Sessions};

/// A compiler for one architecture, with one set of features.
pub trait Target: Send + Sync {
    /// The full name, `compiler/arch/variant`.
    fn name(&self) -> &str;

    /// What all targets of this compiler have in common.
    fn compiler(&self) -> &'static Compiler;

    /// The ways in which a program can be put to the compiler, such as optimisation levels, each in words.
    fn modes(&self) -> Vec<String>;

    /// Whether the compiler's input language can say this. The back end may still lack it.
    fn can_express(&self, program: &Program) -> bool;

    /// Gets ready to run programs. The error says why the target cannot run here, and how to get it.
    fn start(&self) -> anyhow::Result<Box<dyn Session>>;

    /// The compiler's version.
    fn version(&self) -> String;

    /// What tells this build of the compiler from any other, wherever it is installed and whatever processor runs it.
    /// The default suits a compiler that is linked in.
    fn identity(&self) -> String {
        format!("{} {}", self.version(), content::of_executable())
    }

    /// A test of the job's first row that needs no Lockstep. Without `expected`, it only has to compile.
    fn reproducer(&self, job: Job, expected: Option<&Outcome>) -> Option<Reproducer>;

    /// Compiles each job again, and names the rewrite rules that it fires, if the compiler can tell. Go names a rule only
    /// for the first job that fires it.
    fn rules_fired(&self, _jobs: &[Job]) -> anyhow::Result<Vec<Vec<String>>> {
        Ok(Vec::new())
    }

    /// A way to look inside the compiler, if it is Go's.
    fn go_probe(&self) -> Option<go::Probe> {
        None
    }

    /// The same, if it is an ML compiler.
    fn ml_probe(&self) -> Option<&ml::Ml> {
        None
    }
}

/// A target that is running.
pub trait Session {
    /// Compiles and runs each job. A fault of the compiler or of its output is that job's [`Failure`]; an error means
    /// that the machine, not the compiler, is at fault.
    fn run(&mut self, jobs: &[Job]) -> anyhow::Result<Vec<Execution>>;
}

/// The facts about a compiler that shape a campaign.
#[derive(Clone, Debug)]
pub struct Compiler {
    /// The first part of its targets' names.
    pub name: &'static str,
    /// What it promises.
    pub contract: &'static Contract,
    /// The tensor dialects that its programs are generated in. A compiler of scalar code has none.
    pub dialects: &'static [&'static str],
    /// How many programs make a batch worth its fixed costs.
    pub batch: usize,
    /// How many candidates a reduction tries at once, for the same reason.
    pub candidates: usize,
    /// Whether all its targets get the same programs. When compiling is most of the cost, each target is better
    /// spent on programs of its own.
    pub shares_programs: bool,
    /// Whether it is a library. It can then take its process down, so it is run in a [`worker`].
    pub is_linked_in: bool,
}

/// One program to compile in one mode, and the inputs to run it on.
#[derive(Clone, Copy, Debug)]
pub struct Job<'a> {
    /// A verified program.
    pub program: &'a Program,
    /// The arguments of its entry function.
    pub inputs: &'a Table,
    /// A position in [`Target::modes`].
    pub mode: usize,
}

/// What came of a job.
pub type Execution = Result<Results, Failure>;

/// Why a job has no results.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Failure {
    /// The program cannot be put to the compiler, or the compiler refuses something that it [is recorded to lack](lacks).
    #[error("{0}")]
    Unsupported(String),
    /// The compiler reported an error in a valid program.
    #[error("{0}")]
    Rejected(String),
    /// The mode made the program ill-typed, and the compiler refused it, as it must.
    #[error("an ill-typed twin was refused")]
    RefusedTwin,
    /// The mode made the program ill-typed, and the compiler took it.
    #[error("{0}")]
    AcceptedTwin(String),
    /// The compiler or its output crashed.
    #[error("{0}")]
    Crash(String),
    /// The compiler or its output did not finish.
    #[error("did not finish")]
    Timeout,
}

/// A stand-alone test, in the compiler's own language.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reproducer {
    /// The name to save it under.
    pub file_name: String,
    /// Its contents.
    pub text: String,
    /// The command line that runs it.
    pub command: String,
}
