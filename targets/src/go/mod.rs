//! The Go compiler: programs become ordinary Go, a thousand to a build, and run natively, under qemu-user or on Wasmtime.

mod arithmetic;
mod function;
pub mod install;
mod instrument;
mod library;
mod package;
mod probe;
mod session;
mod shelf;
mod spelling;
mod structure;
mod syntax;
mod toolchain;
mod variant;
pub mod wasi;

use crate::catalog::{Entry, Settings};
use crate::stop::Stopped;
use crate::{Broken, Compiler, Job, Reproducer, Session, Target};
use anyhow::{anyhow, ensure};
use lockstep_interp::contract;
use lockstep_ir::{Outcome, Program};
use package::Package;
pub use probe::{Probe, Trace};
use spelling::{SPELLINGS, Spelling};
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
pub use toolchain::Toolchain;
pub use variant::{VARIANTS, Variant};

static COMPILER: Compiler = Compiler {
    name: "go",
    contract: &contract::GO,
    dialects: &[],
    batch: 1000,
    candidates: 48,
    shares_programs: false,
    is_linked_in: false,
};

pub(crate) fn targets(settings: &Settings) -> Vec<Entry> {
    let (compiler, shared) =
        (settings.restrict(&COMPILER), Arc::new(Shared { settings: settings.clone(), ..Shared::default() }));
    let entry = |(position, variant): (usize, &'static Variant)| {
        let is_default =
            !variant.level.is_empty() && VARIANTS.iter().position(|other| other.arch == variant.arch) == Some(position);
        let mut entry = Entry::new(
            Go { name: variant.name(), compiler, variant, shared: shared.clone(), imports: Default::default() },
            is_default,
        );
        entry.aliases.extend(entry.label.strip_suffix("u64").map(String::from));
        entry.aliases.extend((variant.arch == "wasm").then(|| format!("go/{}", variant.level)));
        entry
    };
    VARIANTS.iter().enumerate().map(entry).collect()
}

struct Go {
    name: String,
    compiler: &'static Compiler,
    variant: &'static Variant,
    shared: Arc<Shared>,
    imports: session::Imports,
}

/// Each tool is looked for once, and only when it is needed.
#[derive(Default)]
struct Shared {
    settings: Settings,
    /// The error says whether the tree is [`Broken`], rather than missing.
    toolchain: OnceLock<Result<Toolchain, (String, bool)>>,
    digest: OnceLock<String>,
    instrumented: OnceLock<Result<PathBuf, String>>,
}

impl Go {
    fn toolchain(&self) -> anyhow::Result<&Toolchain> {
        let Shared { settings, toolchain: found, .. } = &*self.shared;
        let describe = |error: anyhow::Error| (format!("{error:#}"), settings.goroot.is_some() || error.is::<Broken>());
        let found = match found.get() {
            Some(found) => found,
            None => match Toolchain::find(settings.goroot.as_deref()) {
                Err(error) if error.is::<Stopped>() => return Err(error),
                new => found.get_or_init(|| new.map_err(describe)),
            },
        };
        match found {
            Ok(toolchain) => Ok(toolchain),
            Err((cause, true)) => Err(Broken(cause.clone()).into()),
            Err((cause, false)) => Err(anyhow!("{cause}")),
        }
    }

    fn minor(&self) -> u32 {
        self.toolchain().map_or(0, Toolchain::minor)
    }
}

impl Target for Go {
    fn name(&self) -> &str {
        &self.name
    }

    fn compiler(&self) -> &'static Compiler {
        self.compiler
    }

    fn modes(&self) -> Vec<String> {
        (0..SPELLINGS).map(|mode| Spelling::numbered(mode).to_string()).collect()
    }

    fn can_express(&self, program: &Program) -> bool {
        function::write(program, "f", Spelling::numbered(0), self.minor()).is_ok()
    }

    fn start(&self) -> anyhow::Result<Box<dyn Session>> {
        let (toolchain, variant) = (self.toolchain()?.clone(), self.variant);
        ensure!(toolchain.minor() >= variant.since, "Go {} does not have this variant yet", toolchain.version);
        let launcher = variant.launcher(self.shared.settings.lockstep.as_deref())?;
        Ok(Box::new(session::Running {
            toolchain,
            variant,
            launcher,
            imports: self.imports.clone(),
            works: Default::default(),
        }))
    }

    fn version(&self) -> String {
        self.toolchain().map(|toolchain| toolchain.version.clone()).unwrap_or_default()
    }

    fn identity(&self) -> String {
        let digest = self.shared.digest.get_or_init(|| self.toolchain().map(Toolchain::digest).unwrap_or_default());
        format!("{} {digest}", self.version())
    }

    fn rules_fired(&self, jobs: &[Job]) -> anyhow::Result<Vec<Vec<String>>> {
        let Some(probe) = self.go_probe() else { return Ok(Vec::new()) };
        let build = || probe.instrumented_compiler().map_err(|error| format!("{error:#}"));
        probe.fired(self.shared.instrumented.get_or_init(build).as_ref().map_err(|error| anyhow!("{error}"))?, jobs)
    }

    fn go_probe(&self) -> Option<Probe> {
        Some(Probe { toolchain: self.toolchain().ok()?.clone(), variant: self.variant, imports: self.imports.clone() })
    }

    fn reproducer(&self, job: Job, expected: Option<&Outcome>) -> Option<Reproducer> {
        let source = function::write(job.program, "f", Spelling::numbered(job.mode), self.minor()).ok()?;
        let (command, package) =
            (self.variant.command_line(), Package::reproducer(job.program, &source, &job.inputs.row(0), expected));
        let text = format!("// With Go {}: {command}\n{}", self.version(), package.text);
        Some(Reproducer { file_name: "main.go".into(), text, command })
    }
}
