//! What there is to know about each ML compiler: its targets, its packages, and the Python that drives it.

mod iree;
mod litert;
mod tf;
mod xla;

use crate::gpu;
use crate::reproducer::{Script, Subject};
pub use iree::IREE;
use lockstep_interp::{Contract, has_tensors};
use lockstep_ir::{Program, Table, Trap};
use lockstep_targets::{Assets, Compiler, Failure};
use std::path::Path;
pub use tf::TF;
pub use xla::XLA;

pub static COMPILERS: [&MlCompiler; 5] = [&TF, &litert::LITERT, &XLA, &xla::XLA_CUDA, &iree::IREE];

/// What every environment has, besides the packages of its drivers.
pub const COMMON_PACKAGES: [&str; 2] = ["numpy==2.4.6", "ml-dtypes==0.7.0"];

/// The minor versions of Python 3 that those packages are built for.
pub const OLDEST_PYTHON: u8 = 11;
pub const NEWEST_PYTHON: u8 = 13;

pub struct MlCompiler {
    pub compiler: Compiler,
    /// The variants of each architecture, with the default first.
    pub variants: &'static [(&'static str, &'static [&'static str])],
    /// The contract of a variant for an architecture.
    pub contract: fn(&str, &str) -> &'static Contract,
    /// Has `build(text, variant)`, which gives the bytes that the runner loads in place of the text.
    pub builder: Option<&'static Driver>,
    /// Whether the builder also has `build_together(texts)`, which gives for each text those same bytes, or `None`.
    pub builds_together: bool,
    /// Has `load(text, variant, replicas)`, which gives a function from arrays to arrays.
    pub runner: &'static Driver,
    /// Takes the runner's place under emulation, if the distribution's Python is too old for that.
    pub older_runner: Option<&'static Driver>,
    /// The least minor version of Python 3 that its packages are built for.
    pub oldest_python: u8,
    /// The oldest release that its drivers work with.
    pub oldest: &'static str,
    /// The phrases of its own, in lower case, by which a kernel refuses a value.
    pub traps: &'static [(Trap, &'static str)],
    /// The model files that its tools read, with `read_model(path, format)`.
    pub formats: &'static [Format],
    /// The function of its runner that loads such a file as `load` does a program, if it runs them as they are.
    pub file_loader: &'static str,
    /// Whether its tools have `run_passes(text, pipeline)`.
    pub runs_passes: bool,
    /// Whether they have `optional_passes` and `load_without`, by which a pass is blamed.
    pub drops_passes: bool,
    /// Whether its builder makes a model file, which can be read back and which its runtime also takes from users.
    pub converts: bool,
    /// The variable that keeps it to a level of x86-64, if its variants are levels that the processor may lack.
    pub isa_limit: Option<fn(&str) -> Variable>,
    pub assets: Assets,
    /// Ops on one float that any build which works has.
    pub trivial_ops: [&'static str; 2],
    /// Writes a program that will get these inputs, if they are known, in the compiler's language.
    pub write: fn(&Program, Option<&Table>) -> Result<String, Failure>,
    /// The scripts that may serve as a reproducer, from the best to the one that is surest to show the fault.
    pub scripts: fn(&Subject) -> Vec<Script>,
}

/// A kind of model file.
pub struct Format {
    /// What messages and the tools call it.
    pub name: &'static str,
    /// Whether a path or the contents of its file say that it is one.
    pub is: fn(&Path, &[u8]) -> bool,
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// The name and the value of a variable of the environment.
pub type Variable = (&'static str, String);

/// A Python file that drives one package.
pub struct Driver {
    /// What messages call it.
    pub role: &'static str,
    pub source: &'static str,
    /// More functions, for batches, models and passes, which reproducers do without.
    pub tools: &'static str,
    /// The module that it needs.
    pub module: &'static str,
    /// The releases that Lockstep is tested with. The first has the module.
    pub packages: &'static [&'static str],
    /// Other distributions that have the module.
    pub aliases: &'static [&'static str],
}

impl MlCompiler {
    pub fn drivers(&self) -> impl Iterator<Item = &'static Driver> {
        self.builder.into_iter().chain([self.runner])
    }

    pub fn converter(&self) -> Option<&'static Driver> {
        self.builder.filter(|_| self.converts)
    }

    pub fn needs_gpu(&self) -> bool {
        self.variants.iter().any(|(arch, _)| *arch == gpu::ARCH)
    }

    /// The name under which `setup` installs it for this machine.
    pub fn environment(&self) -> String {
        let name = self.compiler.name;
        if self.needs_gpu() { format!("{name}-{}", gpu::ARCH) } else { name.into() }
    }

    pub fn emulated_runner(&self) -> &'static Driver {
        self.older_runner.unwrap_or(self.runner)
    }

    pub fn source(&self, program: &Program, inputs: Option<&Table>) -> Result<String, Failure> {
        let entry = program.entry();
        if !has_tensors(program) {
            return Err(Failure::Unsupported("it takes only tensor programs".into()));
        }
        if let Some(ty) = entry.parameters().chain(&entry.results).find(|ty| crate::tensor::dtype(ty).is_none()) {
            return Err(Failure::Unsupported(format!("its entry function cannot take or return {ty}")));
        }
        (self.write)(&program.rooted_at(program.entry_index()), inputs)
    }
}

impl Driver {
    /// The distribution that has the module, and its pinned version.
    pub fn pin(&self) -> (&'static str, &'static str) {
        self.packages[0].split_once("==").expect("every package is pinned")
    }
}

const fn compiler(
    name: &'static str,
    contract: &'static Contract,
    dialects: &'static [&'static str],
    batch: usize,
) -> Compiler {
    // Each program adds to the cost of a build, so a reduction gains nothing by trying several at once.
    Compiler { name, contract, dialects, batch, candidates: 1, shares_programs: false, is_linked_in: false }
}
