//! Builds many programs into one executable, and runs them.

use super::function::{Source, write};
use super::package::{PANICS, Package};
use super::shelf::scratch;
use super::spelling::Spelling;
use super::toolchain::{Toolchain, run};
use super::variant::Variant;
use crate::emulator::Launcher;
use crate::guard::{Together, split_on_failure};
use crate::process::Process;
use crate::{Broken, Execution, Failure, Job, Session, health, wire};
use anyhow::{Context, bail};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::cell::Cell;
use std::fs;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

const BUILD_LIMIT: Duration = Duration::from_secs(20);
const BUILD_LIMIT_PER_PROGRAM: Duration = Duration::from_millis(100);

const RUN_LIMIT: Duration = Duration::from_secs(2);

/// An emulated curve operation takes seconds, and so does starting a large WebAssembly module.
const LONG_RUN_LIMIT: Duration = Duration::from_secs(30);

/// What `runtime/serve.go` writes as it starts, in either byte order.
const GREETING: [u8; 8] = [0x4c; 8];

/// Where the standard packages are, for each set of imports. All sessions of a target share it.
pub type Imports = Arc<Mutex<FxHashMap<Vec<&'static str>, String>>>;

pub struct Running {
    pub toolchain: Toolchain,
    pub variant: &'static Variant,
    pub launcher: Launcher,
    pub imports: Imports,
    /// Whether a program has run in this batch, so that a failure is not that of the whole toolchain.
    pub works: Cell<bool>,
}

impl Session for Running {
    fn run(&mut self, jobs: &[Job]) -> anyhow::Result<Vec<Execution>> {
        let folder = scratch()?;
        self.works.set(false);
        split_on_failure(jobs, &mut |jobs| self.run_together(folder.path(), jobs))
    }
}

impl Running {
    fn run_together(&self, folder: &Path, jobs: &[Job]) -> anyhow::Result<Together> {
        let source = |(index, job): (usize, &Job)| {
            self.launcher.admit(job.program, ["rva22u64", "rva23u64"].contains(&self.variant.level))?;
            write(job.program, &format!("f{index}"), Spelling::numbered(job.mode), self.toolchain.minor())
        };
        let sources = jobs.iter().enumerate().map(source).collect_vec();
        let written =
            || jobs.iter().zip(&sources).filter_map(|(job, source)| Some((job.program.entry(), source.as_ref().ok()?)));
        let (twins, valid): (Vec<_>, Vec<_>) = written().partition(|(_, source)| source.is_twin);
        if !valid.is_empty()
            && let Err(failure) = self.build(folder, &Package::server(&valid), valid.len())?
        {
            return self.ensure_works().map(|()| Err(failure));
        }
        let mut refusals = self.refusals(folder, &twins.iter().map(|(_, source)| *source).collect_vec())?.into_iter();
        let (mut process, mut position, mut executions) = (None, 0.., Vec::new());
        for (job, source) in jobs.iter().zip(&sources) {
            executions.push(match source {
                Err(failure) => Err(failure.clone()),
                Ok(source) if source.is_twin => Err(refusals.next().expect("there is an answer for each twin")),
                Ok(_) => {
                    let position = position.next().unwrap_or_default();
                    // A process may have been harmed by an earlier program, so a failure must repeat in a fresh one.
                    match self.call(folder, &mut process, position, job)? {
                        Ok(results) => Ok(results).inspect(|_| self.works.set(true)),
                        Err(_) => self.ensure_works().and_then(|()| self.call(folder, &mut process, position, job))?,
                    }
                }
            });
        }
        Ok(Ok(executions))
    }

    /// No program is to blame for a failure if a trivial one fails too.
    fn ensure_works(&self) -> anyhow::Result<()> {
        if self.works.replace(true) {
            return Ok(());
        }
        let (folder, version, name) = (scratch()?, &self.toolchain.version, self.variant.name());
        let run = |job: Job| {
            let source = write(job.program, "f0", Spelling::numbered(job.mode), self.toolchain.minor())?;
            if let Err(failure) = self.build(folder.path(), &Package::server(&[(job.program.entry(), &source)]), 1)? {
                bail!(Broken(format!(
                    "Go {version} is broken: it cannot build a trivial program for {name}: {failure}"
                )));
            }
            self.call(folder.path(), &mut None, 0, &job)
        };
        let blame = |failure| {
            let suspects = self.launcher.emulator().map(|qemu| format!(" or {}", qemu.display())).unwrap_or_default();
            Broken(format!("Go {version}{suspects} is broken: a trivial program for {name} does not run: {failure}"))
        };
        Ok(health::echo(run)?.map_err(blame)?)
    }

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

    fn build(&self, folder: &Path, package: &Package, programs: usize) -> anyhow::Result<Result<(), Failure>> {
        // A tool that writes nothing must not leave an earlier build to be run.
        ["main.a", "main"].iter().for_each(|name| _ = fs::remove_file(folder.join(name)));
        match self.compile(folder, package, programs)? {
            Ok(()) => self.tool(folder, "link", &["-s", "-w", "-o", "main", "main.a"], programs),
            failed => Ok(failed),
        }
    }

    fn tool(
        &self,
        folder: &Path,
        tool: &str,
        arguments: &[&str],
        programs: usize,
    ) -> anyhow::Result<Result<(), Failure>> {
        let mut command = self.toolchain.command(tool, self.variant);
        command.current_dir(folder).env("GOMAXPROCS", "1").args(["-importcfg", "importcfg"]).args(arguments);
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

    /// Compiles ill-typed twins together. One without an error on its own lines is tried again alone, since a compiler may
    /// stop before the phase that would refuse it.
    fn refusals(&self, folder: &Path, twins: &[&Source]) -> anyhow::Result<Vec<Failure>> {
        if twins.is_empty() {
            return Ok(Vec::new());
        }
        let package = Package::new(twins.iter().map(|twin| &twin.text).join("") + "func main() {}\n");
        let errors = match (self.compile(folder, &package, twins.len())?, twins) {
            (Ok(()), [_]) => return Ok(vec![Failure::AcceptedTwin("an ill-typed twin was compiled".into())]),
            (Err(Failure::Rejected(errors)), _) => errors,
            (Err(failure), [_]) => return self.ensure_works().map(|()| vec![failure]),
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
                (false, [_]) => self.ensure_works().map(|()| {
                    Failure::Unsupported(format!(
                        "its ill-typed twin was refused for another reason: {}",
                        gist(&errors)
                    ))
                }),
                (false, _) => Ok(self.refusals(folder, &[twin])?.remove(0)),
            }
        };
        twins.iter().map(answer).collect()
    }

    /// Runs the program at a position of the executable, starting that if it is not running.
    fn call(
        &self,
        folder: &Path,
        running: &mut Option<Process>,
        position: usize,
        job: &Job,
    ) -> anyhow::Result<Execution> {
        let is_slow = job.program.entry().types.iter().any(|ty| ty.is_vector());
        let limit = if is_slow { LONG_RUN_LIMIT } else { RUN_LIMIT };
        let mut process = match running.take().map_or_else(|| self.launch(folder), |process| Ok(Ok(process)))? {
            Ok(process) => process,
            Err(failure) => return Ok(Err(failure)),
        };
        let (types, rows) = (&job.program.entry().results, job.inputs.rows);
        let (input_size, result_size) =
            (job.program.entry().parameters().map(wire::size).sum::<usize>(), wire::result_size(types));
        let mut request = [position, rows, input_size / 8, result_size / 8]
            .into_iter()
            .flat_map(|word| (word as u64).to_le_bytes())
            .collect();
        wire::write_inputs(job.inputs, &mut request);
        let response = process.exchange(&self.reordered(request), rows * result_size, limit)?;
        *running = response.is_ok().then_some(process);
        let trap = |status: u64| {
            PANICS.get(status as usize - 1).map(|(_, trap)| *trap).ok_or(Failure::Crash("an unexpected panic".into()))
        };
        Ok(response.and_then(|bytes| wire::read_results(types, &self.reordered(bytes), trap)))
    }

    /// Starts the executable, and waits until it says that it runs.
    fn launch(&self, folder: &Path) -> anyhow::Result<Result<Process, Failure>> {
        // Neither preemption by signals nor the collector's threads are reliable under emulation.
        let settings = [("GODEBUG", "asyncpreemptoff=1"), ("GOMAXPROCS", "1"), ("GOGC", "off")];
        let mut process = Process::spawn(self.launcher.command(&folder.join("main")).envs(settings))?;
        let limit = if self.variant.arch == "wasm" { LONG_RUN_LIMIT } else { RUN_LIMIT };
        Ok(process.receive(GREETING.len(), limit)?.and_then(|greeting| match greeting == GREETING {
            true => Ok(process),
            false => Err(Failure::Crash(format!("it printed {:?} as it started", String::from_utf8_lossy(&greeting)))),
        }))
    }

    /// The program reads and writes words in its own byte order.
    fn reordered(&self, mut bytes: Vec<u8>) -> Vec<u8> {
        if self.variant.is_big_endian() {
            bytes.as_chunks_mut::<8>().0.iter_mut().for_each(|word| word.reverse());
        }
        bytes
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
