//! What a compiler implements to be tested: a program and rows of input go in, and what the compiled code did comes out.
//!
//! A compiler is a [`Target`], and a [`Session`] while it runs. It may offer more, such as a [`Blamer`]. Nothing here
//! judges a result. The modules are the plumbing that compilers share: [`process`] for children that may crash or hang,
//! [`emulator`] for qemu, and [`batch`] for building many programs into one executable.

mod assets;
pub mod batch;
mod blame;
pub mod cache;
mod capabilities;
pub mod cargo;
pub mod catalog;
pub mod commands;
pub mod conda;
pub mod content;
pub mod definition;
pub mod descendants;
pub mod emulator;
pub mod errata;
pub mod expand;
pub mod guard;
pub mod health;
mod install;
pub mod lacks;
pub mod meter;
mod name;
pub mod process;
mod sessions;
pub mod stop;
pub mod support;
pub mod wire;
pub mod worker;
pub mod written;

pub use assets::Assets;
pub use blame::{Blame, BlamedRule, Blamer};
pub use capabilities::{Director, Exposed, Model, ModelFile, ModelReader, PassRunner, Rewrite};
pub use health::Broken;
pub use install::{Component, Installed, Installer, OnDemand, Progress, ToolchainOption, once};
use lockstep_interp::Contract;
use lockstep_ir::{Outcome, Program, Results, Table};
pub use name::{TargetName, is_release, version_numbers};
use serde::{Deserialize, Serialize};
pub use sessions::{Baselines, Isolation, Sessions};

/// A compiler for one architecture, with one set of features.
pub trait Target: Send + Sync {
    /// The full name, `compiler/arch/variant`.
    fn name(&self) -> &str;

    /// What all targets of this compiler have in common.
    fn compiler(&self) -> &'static Compiler;

    /// The ways in which a program can be put to the compiler, such as optimisation levels, each in words.
    fn modes(&self) -> Vec<String>;

    /// Whether each mode takes a run of the compiler, so that trying them all costs many times as much as trying one.
    fn builds_each_mode(&self) -> bool {
        false
    }
    /// What this variant promises in one of its modes. It may have other liberties than the compiler's contract, and then
    /// has another name, but must settle every case in the same way.
    fn contract(&self, _mode: usize) -> &'static Contract {
        self.compiler().contract
    }

    /// Whether the compiler's input language can say this. The back end may still lack it.
    fn can_express(&self, program: &Program) -> bool;

    /// Does what may take minutes before it can [start](Self::start), such as building the compiler. Starting does that too
    /// if need be, and reports any error.
    fn prepare(&self, _progress: Progress) {}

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

    /// The known issues, records and seeds that ship with the compiler.
    fn assets(&self) -> Assets {
        Assets::default()
    }

    /// Compiles each job again, and names the rewrite rules that it fires, if the compiler can tell. It is enough to
    /// name a rule for the first job that fires it.
    fn rules_fired(&self, _jobs: &[Job]) -> anyhow::Result<Vec<Vec<String>>> {
        Ok(Vec::new())
    }

    /// A source of programs that are aimed at the compiler's rewrite rules, if it can read them.
    fn director(&self) -> anyhow::Result<Option<Box<dyn Director>>> {
        Ok(None)
    }

    /// A way to tell where in the compiler a failure arises.
    fn blamer(&self) -> Option<&dyn Blamer> {
        None
    }

    /// A way to read and run the compiler's own model files.
    fn model_reader(&self) -> Option<&dyn ModelReader> {
        None
    }

    /// Whether it is how a user of its compiler would run tensor programs on this machine. Such targets get the programs
    /// that name none.
    fn is_everyday(&self) -> bool {
        false
    }

    /// A way to run the compiler's MLIR passes alone.
    fn pass_runner(&self) -> Option<&dyn PassRunner> {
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
    /// What all its targets promise.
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

impl Compiler {
    /// Whether its programs are tensor programs. The others get those only unrolled into scalar code.
    pub fn takes_tensors(&self) -> bool {
        !self.dialects.is_empty()
    }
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
    /// A compiler that is linked in panicked as it compiled.
    #[error("{0}")]
    Panic(String),
    /// The compiler or its output did not finish.
    #[error("did not finish")]
    Timeout,
}

/// A stand-alone test, in the compiler's own language.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reproducer {
    /// The name to save it under.
    pub file_name: String,
    /// The command line that runs it.
    pub command: String,
    /// Its contents.
    pub text: String,
}
