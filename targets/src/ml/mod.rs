//! TensorFlow, LiteRT, XLA and IREE, each behind a Python worker that only compiles and runs.

mod complaint;
pub mod install;
mod kit;
mod mlir;
mod probe;
mod python;
mod reproducer;
mod script;
mod self_test;
mod session;
mod sysroot;
mod tensor;
mod twin;
mod worker;

use crate::catalog::{Entry, Settings};
use crate::{Compiler, Job, Reproducer, Session, Target};
use anyhow::ensure;
use itertools::Itertools;
use kit::{KITS, Kit};
use lockstep_ir::{Outcome, Program};
pub use probe::ModelFile;
use python::{Pythons, Stage};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

const MODES: [&str; 2] = ["as written", "with its first product of floats, if it has one, as f32 times f64"];
const TWIN_MODE: usize = 1;

pub(crate) fn targets(settings: &Settings) -> Vec<Entry> {
    let pythons = Arc::new(Pythons::new(settings.python.clone()));
    let mut entries = Vec::new();
    for kit in KITS {
        let compiler = settings.restrict(&kit.compiler);
        for &(arch, variants) in kit.variants {
            for &variant in variants {
                let name = format!("{}/{arch}/{variant}", kit.compiler.name);
                entries.push(Entry::new(
                    Ml { name, compiler, kit, arch, variant, pythons: pythons.clone(), trust: Arc::default() },
                    variant == variants[0],
                ));
            }
        }
    }
    entries
}

/// One ML compiler for one architecture. It is its own session, since each thread keeps its workers itself.
#[derive(Clone)]
pub struct Ml {
    name: String,
    compiler: &'static Compiler,
    kit: &'static Kit,
    arch: &'static str,
    variant: &'static str,
    pythons: Arc<Pythons>,
    /// How many more programs may fail before the compiler has to show that it runs any.
    trust: Arc<AtomicUsize>,
}

impl Ml {
    /// What makes a model or a module of the program, if that is a step of its own. It always runs natively.
    fn builder(&self) -> anyhow::Result<Option<Stage>> {
        self.kit.builder.map(|driver| self.pythons.native(self.kit, driver)).transpose()
    }

    fn runner(&self) -> anyhow::Result<Stage> {
        let mut stage = match self.is_emulated() {
            true => self.pythons.emulated(self.kit, self.arch)?,
            false => self.pythons.native(self.kit, self.kit.runner)?,
        };
        stage.variables.extend(self.isa_limit());
        Ok(stage)
    }

    fn is_emulated(&self) -> bool {
        self.arch != std::env::consts::ARCH
    }

    /// XLA reads its highest ISA level once, from the environment.
    fn isa_limit(&self) -> Option<(&'static str, String)> {
        let is_limited = self.kit.compiler.name == "xla" && self.arch == "x86_64" && self.variant != "host";
        is_limited.then(|| ("XLA_FLAGS", format!("--xla_cpu_max_isa={}", self.variant.to_uppercase())))
    }
}

impl Target for Ml {
    fn name(&self) -> &str {
        &self.name
    }

    fn compiler(&self) -> &'static Compiler {
        self.compiler
    }

    fn modes(&self) -> Vec<String> {
        MODES.map(String::from).into()
    }

    fn can_express(&self, program: &Program) -> bool {
        self.kit.source(program, None).is_ok()
    }

    fn start(&self) -> anyhow::Result<Box<dyn Session>> {
        self.builder()?.iter().chain([&self.runner()?]).for_each(Stage::renew);
        ensure!(self.isa_limit().is_none() || has_isa(self.variant), "this CPU does not have {}", self.variant);
        Ok(Box::new(self.clone()))
    }

    fn version(&self) -> String {
        match (self.runner(), self.builder()) {
            (Ok(runner), Ok(Some(builder))) if builder.version != runner.version => {
                format!("{} ({} {})", runner.version, builder.driver.role, builder.version)
            }
            (Ok(runner), Ok(_)) => runner.version,
            _ => String::new(),
        }
    }

    fn identity(&self) -> String {
        let stages = self.runner().into_iter().chain(self.builder().ok().flatten());
        format!("{} {}", self.version(), stages.map(|stage| self.pythons.digest(&stage)).join("-"))
    }

    fn reproducer(&self, job: Job, expected: Option<&Outcome>) -> Option<Reproducer> {
        reproducer::write(self, job, expected)
    }

    fn ml_probe(&self) -> Option<&Ml> {
        Some(self)
    }
}

/// A level that the CPU lacks would quietly be a lower one.
fn has_isa(level: &str) -> bool {
    let flag = if level == "avx512" { "avx512f" } else { level };
    std::fs::read_to_string("/proc/cpuinfo").is_ok_and(|text| text.split_whitespace().any(|word| word == flag))
}
