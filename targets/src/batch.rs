//! Compilers that turn source text into an executable: emit each program, build many at once, split a batch that fails,
//! and run each program through a pipe.
//!
//! The executable writes [`GREETING`] and then answers requests. A request is four 64-bit words, which are the position
//! of a program, the number of rows, and the words in a row of inputs and in a row of results. The rows of input follow,
//! and the answer is the rows of results, both as [`wire`] lays them out. All words are in the machine's own byte order,
//! or [all lanes](BatchCompiler::HAS_NATIVE_LANES) are.

use crate::emulator::Launcher;
use crate::guard::{Together, split_on_failure};
use crate::process::Process;
use crate::{Broken, Execution, Failure, Job, Session, TargetName, cache, health, stop, wire};
use anyhow::bail;
use itertools::Itertools;
use lockstep_ir::{Trap, Type};
use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

/// The word that the executable writes as it starts, which shows its byte order.
pub const GREETING: u64 = 0x4c4f_434b_5354_4550;

static STATUS: Type = Type::int(64);

/// The programs that a build has left out, by their positions, and why.
pub type LeftOut = BTreeMap<usize, Failure>;

/// What is particular to one such compiler.
pub trait BatchCompiler {
    /// One program in the compiler's language.
    type Source;

    /// Whether its executables load and store each lane of a row as a number of its own size.
    const HAS_NATIVE_LANES: bool = false;

    /// Writes a job's program as a function with this name.
    fn emit(&self, job: Job, name: &str) -> Result<Self::Source, Failure>;

    /// Builds the executable that serves these programs, in a folder that may hold an earlier one. A failure is
    /// one that any of them may have caused.
    fn build(&self, folder: &Path, programs: &[(Job, &Self::Source)]) -> anyhow::Result<Result<LeftOut, Failure>>;

    /// The command that starts it.
    fn command(&self, folder: &Path, launcher: &Launcher) -> Command;

    /// The CPU time that it may take to start.
    fn start_limit(&self) -> Duration;

    /// The CPU time that it may take over all rows of a job.
    fn run_limit(&self, job: Job) -> Duration;

    /// What a status other than zero means.
    fn trap(&self, status: u64) -> Result<Trap, Failure>;
}

/// Where a [`BatchCompiler`]'s output runs.
pub struct Machine {
    /// The target's name.
    pub target: TargetName,
    /// What messages call the toolchain, with its version.
    pub toolchain: String,
    /// How executables are started.
    pub launcher: Launcher,
}

/// In haste, a program gets this part of its time.
const HASTE: u32 = 20;

/// An executable that has greeted.
struct Server {
    process: Process,
    is_big_endian: bool,
}

/// The session of a [`BatchCompiler`].
pub struct BatchSession<C> {
    /// The compiler.
    pub compiler: C,
    machine: Machine,
    /// Whether a program has run in this batch, so that a failure is not that of the whole toolchain.
    works: Cell<bool>,
}

impl<C: BatchCompiler> Session for BatchSession<C> {
    fn run(&mut self, jobs: &[Job]) -> anyhow::Result<Vec<Execution>> {
        let folder = cache::scratch(self.machine.target.compiler())?;
        self.works.set(false);
        split_on_failure(jobs, &mut |jobs| self.run_together(folder.path(), jobs))
    }
}

impl<C: BatchCompiler> BatchSession<C> {
    /// Nothing is started until there are jobs.
    pub fn new(compiler: C, machine: Machine) -> BatchSession<C> {
        BatchSession { compiler, machine, works: Cell::new(false) }
    }

    /// Fails with [`Broken`] if a trivial program fails. No other program is then to blame for its failure.
    pub fn ensure_works(&self) -> anyhow::Result<()> {
        if self.works.replace(true) {
            return Ok(());
        }
        let Machine { target, toolchain, launcher, .. } = &self.machine;
        let folder = cache::scratch(target.compiler())?;
        let run = |job: Job| {
            let built = self.compiler.build(folder.path(), &[(job, &self.compiler.emit(job, "f0")?)])?;
            if let Some(failure) = built.map_or_else(Some, |mut left_out| left_out.remove(&0)) {
                bail!(Broken(format!(
                    "{toolchain} is broken: it cannot build a trivial program for {target}: {failure}"
                )));
            }
            self.call(folder.path(), &mut None, 0, job, self.compiler.run_limit(job))
        };
        let blame = |failure| {
            let suspects = launcher.emulator().map(|qemu| format!(" or {}", qemu.display())).unwrap_or_default();
            Broken(format!("{toolchain}{suspects} is broken: a trivial program for {target} does not run: {failure}"))
        };
        Ok(health::echo(run)?.map_err(blame)?)
    }

    fn run_together(&self, folder: &Path, jobs: &[Job]) -> anyhow::Result<Together> {
        let sources = jobs.iter().enumerate().map(|(at, &job)| self.compiler.emit(job, &format!("f{at}")));
        let sources = sources.collect_vec();
        let programs = jobs.iter().zip(&sources).filter_map(|(&job, source)| Some((job, source.as_ref().ok()?)));
        let programs = programs.collect_vec();
        let mut process = None;
        let mut left_out = LeftOut::new();
        if !programs.is_empty() {
            let built = self.compiler.build(folder, &programs)?.map(|it| left_out = it);
            // An engine compiles as it starts, so any one program may keep it from starting.
            let start =
                || (left_out.len() < programs.len()).then(|| self.launch(folder)).transpose().map(Option::transpose);
            match built.map_or_else(|it| Ok(Err(it)), |()| start())? {
                Ok(server) => process = server,
                Err(failure) => return self.ensure_works().map(|()| Err(failure)),
            }
        }
        let mut positions = 0..;
        let mut executions = Vec::new();
        let mut hung = None;
        for (&job, source) in jobs.iter().zip(&sources) {
            if let Err(failure) = source {
                executions.push(Err(failure.clone()));
                continue;
            }
            let position = positions.next().unwrap_or_default();
            if let Some(failure) = left_out.remove(&position) {
                executions.push(Err(failure));
                continue;
            }
            // A program that has hung in one mode is a finding already.
            let is_hasty = stop::is_hasty() || hung.is_some_and(|it| std::ptr::eq(it, job.program));
            let limit = self.compiler.run_limit(job) / if is_hasty { HASTE } else { 1 };
            executions.push(match self.call(folder, &mut process, position, job, limit)? {
                Ok(results) => Ok(results).inspect(|_| self.works.set(true)),
                Err(Failure::Timeout) if is_hasty => Err(Failure::Timeout).inspect_err(|_| stop::count_quick_hang()),
                // A process may have been harmed by an earlier program, so a failure must repeat in a fresh one.
                Err(_) => self.ensure_works().and_then(|()| self.call(folder, &mut process, position, job, limit))?,
            });
            if executions.last() == Some(&Err(Failure::Timeout)) {
                hung = Some(job.program);
            }
        }
        Ok(Ok(executions))
    }

    /// Runs the program at a position of the executable, starting that if it is not running.
    fn call(
        &self,
        folder: &Path,
        running: &mut Option<Server>,
        position: usize,
        job: Job,
        limit: Duration,
    ) -> anyhow::Result<Execution> {
        let mut server = match running.take().map_or_else(|| self.launch(folder), |server| Ok(Ok(server)))? {
            Ok(server) => server,
            Err(failure) => return Ok(Err(failure)),
        };
        let entry = job.program.entry();
        let input_size: usize = entry.parameters().map(wire::size).sum();
        let result_size = wire::result_size(&entry.results);
        let header = [position, job.inputs.rows, input_size / 8, result_size / 8];
        let header = header.into_iter().flat_map(|word| (word as u64).to_le_bytes()).collect();
        let mut inputs = Vec::new();
        wire::write_inputs(job.inputs, &mut inputs);
        let inputs = server.reordered(inputs, C::HAS_NATIVE_LANES.then(|| entry.parameters().collect()));
        let request = [server.reordered(header, None), inputs].concat();
        let response = server.process.exchange(&request, job.inputs.rows * result_size, limit)?;
        let lanes = C::HAS_NATIVE_LANES.then(|| [&STATUS].into_iter().chain(&entry.results).collect());
        let response = response.map(|bytes| server.reordered(bytes, lanes));
        *running = response.is_ok().then_some(server);
        Ok(response.and_then(|bytes| wire::read_results(&entry.results, &bytes, |status| self.compiler.trap(status))))
    }

    /// Starts the executable, and waits until it says that it runs.
    fn launch(&self, folder: &Path) -> anyhow::Result<Result<Server, Failure>> {
        let mut process = Process::spawn(&mut self.compiler.command(folder, &self.machine.launcher))?;
        process.has_helpers = true;
        let greeting = process.receive(size_of_val(&GREETING), self.compiler.start_limit())?;
        Ok(greeting.and_then(|greeting| match greeting == GREETING.to_be_bytes() {
            is_big_endian if is_big_endian || greeting == GREETING.to_le_bytes() => {
                Ok(Server { process, is_big_endian })
            }
            _ => Err(Failure::Crash(format!("it printed {:?} as it started", String::from_utf8_lossy(&greeting)))),
        }))
    }
}

impl Server {
    /// Changes between the two byte orders: in each lane of rows of these types, or else in each word.
    fn reordered(&self, mut bytes: Vec<u8>, row: Option<Vec<&Type>>) -> Vec<u8> {
        match row {
            _ if !self.is_big_endian => {}
            Some(types) => wire::reverse_lanes(&types, &mut bytes),
            None => bytes.as_chunks_mut::<8>().0.iter_mut().for_each(|word| word.reverse()),
        }
        bytes
    }
}
