//! Builds many programs into one executable, and compiles the ill-typed twins apart from them.

use crate::function::{Source, write};
use crate::package::{self, Package};
use crate::spelling::Spelling;
use crate::toolchain::{Toolchain, run};
use crate::variant::Variant;
use anyhow::Context;
use itertools::Itertools;
use lockstep_ir::Trap;
use lockstep_targets::batch::{BatchCompiler, BatchSession, LeftOut, Machine};
use lockstep_targets::cache::scratch;
use lockstep_targets::emulator::Launcher;
use lockstep_targets::errata::CTZW;
use lockstep_targets::{Execution, Failure, Job, Session, health};
use rustc_hash::FxHashMap;
use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Duration;

const BUILD_LIMIT: Duration = Duration::from_secs(20);
const BUILD_LIMIT_PER_PROGRAM: Duration = Duration::from_millis(100);

const RUN_LIMIT: Duration = Duration::from_secs(2);

/// An emulated curve operation takes seconds, and so does starting a large WebAssembly module.
const LONG_RUN_LIMIT: Duration = Duration::from_secs(30);

/// Where the standard packages are, for each set of imports. All sessions of a target share it.
pub type Imports = Arc<Mutex<FxHashMap<Vec<&'static str>, String>>>;

pub struct GoSession(BatchSession<Builder>);

struct Builder {
    toolchain: Toolchain,
    variant: &'static Variant,
    launcher: Launcher,
    imports: Imports,
    /// A pass that the compiler leaves out.
    skipped: Option<&'static str>,
}

impl Session for GoSession {
    fn run(&mut self, jobs: &[Job]) -> anyhow::Result<Vec<Execution>> {
        // A mode that asks for a twin gives the program itself if that has no place for the type error.
        let twin = |(position, &job): (usize, &Job)| {
            Spelling::numbered(job.mode).twin?;
            self.0.compiler.emit(job, &format!("f{position}")).ok().filter(|source| source.is_twin)
        };
        let twins = jobs.iter().enumerate().map(twin).collect_vec();
        let valid = jobs.iter().zip(&twins).filter(|(_, twin)| twin.is_none()).map(|(&job, _)| job).collect_vec();
        let mut executions = self.0.run(&valid)?.into_iter();
        let mut refusals = self.refusals(&twins.iter().flatten().collect_vec())?.into_iter().map(Err);
        Ok(twins.iter().filter_map(|twin| if twin.is_some() { refusals.next() } else { executions.next() }).collect())
    }
}

impl GoSession {
    pub fn new(toolchain: Toolchain, variant: &'static Variant, launcher: Launcher, imports: Imports) -> GoSession {
        let machine = Machine {
            target: variant.name().into(),
            toolchain: format!("Go {}", toolchain.version),
            launcher: launcher.clone(),
        };
        GoSession(BatchSession::new(Builder { toolchain, variant, launcher, imports, skipped: None }, machine))
    }

    /// Leaves a pass out from now on.
    pub fn skip(&mut self, pass: &'static str) {
        self.0.compiler.skipped = Some(pass);
    }

    /// Compiles ill-typed twins together. One without an error on its own lines is tried again alone, since a compiler may
    /// stop before the phase that would refuse it.
    fn refusals(&self, twins: &[&Source]) -> anyhow::Result<Vec<Failure>> {
        if twins.is_empty() {
            return Ok(Vec::new());
        }
        let package = Package::new(twins.iter().map(|twin| &twin.text).join("") + "func main() {}\n");
        let errors = match (self.0.compiler.compile(scratch("go")?.path(), &package, twins.len())?, twins) {
            (Ok(()), [_]) => return Ok(vec![Failure::AcceptedTwin("an ill-typed twin was compiled".into())]),
            (Err(Failure::Rejected(errors)), _) => errors,
            (Err(failure), [_]) => return self.0.ensure_works().map(|()| vec![failure]),
            _ => String::new(),
        };
        let lines =
            errors.split("main.go:").filter_map(|rest| rest.split(':').next()?.parse::<usize>().ok()).collect_vec();
        let mut end = package.header_lines;
        let answer = |twin: &&Source| {
            let own = end + 1..=end + twin.text.lines().count();
            end = *own.end();
            match (lines.iter().any(|line| own.contains(line)), twins) {
                (true, _) => Ok(Failure::RefusedTwin),
                (false, [_]) => self.0.ensure_works().map(|()| {
                    Failure::Unsupported(format!(
                        "its ill-typed twin was refused for another reason: {}",
                        gist(&errors)
                    ))
                }),
                (false, _) => Ok(self.refusals(&[twin])?.remove(0)),
            }
        };
        twins.iter().map(answer).collect()
    }
}

impl BatchCompiler for Builder {
    type Source = Source;

    fn emit(&self, job: Job, name: &str) -> Result<Source, Failure> {
        let has_zbb = ["rva22u64", "rva23u64"].contains(&self.variant.level);
        self.launcher.admit(job.program, has_zbb.then_some(&CTZW))?;
        write(job.program, name, Spelling::numbered(job.mode), self.toolchain.minor())
    }

    fn build(&self, folder: &Path, programs: &[(Job, &Source)]) -> anyhow::Result<Result<LeftOut, Failure>> {
        let package = Package::server(programs);
        // A tool that writes nothing must not leave an earlier build to be run.
        ["main.a", "main"].iter().for_each(|name| _ = fs::remove_file(folder.join(name)));
        let linked = match self.compile(folder, &package, programs.len())? {
            Ok(()) => self.tool(folder, "link", &["-s", "-w", "-o", "main", "main.a"], programs.len())?,
            failed => failed,
        };
        Ok(linked.map(|()| LeftOut::new()))
    }

    fn command(&self, folder: &Path, launcher: &Launcher) -> Command {
        let mut command = launcher.command(&folder.join("main"));
        // Neither preemption by signals nor the collector's threads are reliable under emulation.
        command.envs([("GODEBUG", "asyncpreemptoff=1"), ("GOMAXPROCS", "1"), ("GOGC", "off")]);
        command
    }

    fn start_limit(&self) -> Duration {
        if self.variant.arch == "wasm" { LONG_RUN_LIMIT } else { RUN_LIMIT }
    }

    fn run_limit(&self, job: Job) -> Duration {
        if job.program.entry().types.iter().any(|ty| ty.is_vector()) { LONG_RUN_LIMIT } else { RUN_LIMIT }
    }

    fn trap(&self, status: u64) -> Result<Trap, Failure> {
        package::trap_of(status)
    }
}

impl Builder {
    /// Compiles a package, and gives what the compiler said if it failed.
    fn compile(&self, folder: &Path, package: &Package, programs: usize) -> anyhow::Result<Result<(), Failure>> {
        let mut imports = self.imports.lock().expect("no thread panics while it holds the lock");
        if !imports.contains_key(&package.imports) {
            imports
                .insert(package.imports.clone(), self.toolchain.import_configuration(self.variant, &package.imports)?);
        }
        let save = |name, text| {
            fs::write(folder.join(name), text).with_context(|| format!("cannot write to {}", folder.display()))
        };
        save("importcfg", &imports[&package.imports])?;
        save("main.go", &package.text)?;
        drop(imports);
        self.tool(
            folder,
            "compile",
            &["-p", "main", "-complete", "-pack", "-e", "-dwarf=false", "-o", "main.a", "main.go"],
            programs,
        )
    }

    fn tool(
        &self,
        folder: &Path,
        tool: &str,
        arguments: &[&str],
        programs: usize,
    ) -> anyhow::Result<Result<(), Failure>> {
        let mut command = self.toolchain.command(tool, self.variant);
        command.current_dir(folder).env("GOMAXPROCS", "1").args(["-importcfg", "importcfg"]);
        command.args(
            self.skipped.filter(|_| tool == "compile").map(|pass| format!("-d=ssa/{}/off", pass.replace(' ', "_"))),
        );
        command.args(arguments);
        let (status, output) = match run(&mut command, BUILD_LIMIT + BUILD_LIMIT_PER_PROGRAM * programs as u32)? {
            Ok(ended) => ended,
            Err(failure) => return Ok(Err(failure)),
        };
        if status.success() {
            return Ok(Ok(()));
        }
        health::ensure_room(folder, &Failure::Crash(output.clone()))?;
        let has_crashed = status.code().is_none()
            || ["internal compiler error", "panic: ", "fatal error: "].iter().any(|sign| output.contains(sign));
        let message = format!(
            "{tool}: {}",
            if output.trim().is_empty() { status.to_string() } else { output.replace(&*folder.to_string_lossy(), "") }
        );
        Ok(Err(if has_crashed { Failure::Crash(gist(&message)) } else { Failure::Rejected(message) }))
    }
}

/// A crash's first two lines, without the position and the function's name, which differ from build to build.
fn gist(message: &str) -> String {
    let is_name = |word: &str| {
        word.trim_start_matches('\'')
            .strip_prefix('f')
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let lines = message
        .lines()
        .filter(|line| !line.is_empty())
        .take_while(|line| !line.starts_with("goroutine") && !line.starts_with("Please file"));
    lines.take(2).flat_map(str::split_whitespace).filter(|word| !word.contains("main.go:") && !is_name(word)).join(" ")
}
