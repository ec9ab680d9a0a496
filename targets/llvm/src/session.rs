//! Builds many programs into one executable, with a module for each pipeline.

use crate::builtins::DISTRUSTED;
use crate::emit::{self, Dialect, Source};
use crate::modes::{Mode, Pipeline};
use crate::runtime::{AREA, Runtime};
use crate::tools::{Fault, Tools};
use anyhow::Context;
use itertools::Itertools;
use lockstep_ir::{Program, Trap};
use lockstep_targets::batch::{BatchCompiler, BatchSession, LeftOut, Machine};
use lockstep_targets::emulator::Launcher;
use lockstep_targets::{Execution, Failure, Job, Session, wire, written};
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;

/// The attribute under which a program keeps the call of a builtin that stands for it.
pub const PROBE: &str = "lockstep.probe";

const START_LIMIT: Duration = Duration::from_secs(60);
const RUN_LIMIT: Duration = Duration::from_secs(5);

pub struct LlvmSession(pub BatchSession<Builder>);

#[derive(Clone)]
pub struct Builder {
    pub tools: Tools,
    pub launcher: Launcher,
    pub runtime: Arc<Runtime>,
    /// The most passes that may be skipped which `opt` and `llc` run, where there is a limit.
    pub limits: [Option<usize>; 2],
}

pub fn open(tools: &Tools, launcher: &Launcher, runtime: &Arc<Runtime>) -> LlvmSession {
    Builder { tools: tools.clone(), launcher: launcher.clone(), runtime: runtime.clone(), limits: [None; 2] }.session()
}

pub fn write(program: &Program, name: &str, tools: &Tools, mode: usize) -> Result<Source, Failure> {
    emit::write(
        program,
        name,
        Dialect { arch: tools.variant.arch, release: tools.toolchain.release, mode: tools.mode(program, mode) },
    )
}

impl Tools {
    pub fn mode(&self, program: &Program, position: usize) -> Mode {
        Mode::of(program, self.variant.arch, self.toolchain.release, position)
    }
}

impl Session for LlvmSession {
    fn run(&mut self, jobs: &[Job]) -> anyhow::Result<Vec<Execution>> {
        let sorted = |failure| match failure {
            Failure::Crash(message) if message.ends_with(&format!("exit status: {DISTRUSTED}")) => {
                Failure::Unsupported("it calls a builtin that has failed its probe here".into())
            }
            failure => failure,
        };
        Ok(self.0.run(jobs)?.into_iter().map(|execution| execution.map_err(sorted)).collect())
    }
}

/// A program, and its position in the executable.
type Member<'a> = (usize, &'a Source);

/// What has come of the modules so far.
#[derive(Default)]
struct Compiled {
    objects: Vec<String>,
    left_out: LeftOut,
}

impl Builder {
    pub fn session(self) -> LlvmSession {
        let machine = Machine {
            target: self.tools.variant.name().into(),
            toolchain: format!("LLVM {}", self.tools.toolchain.version),
            launcher: self.launcher.clone(),
        };
        LlvmSession(BatchSession::new(self, machine))
    }

    /// Compiles one module, and gives what the tools said.
    pub fn compile(
        &self,
        folder: &Path,
        name: &str,
        members: &[Member],
        pipeline: Pipeline,
    ) -> anyhow::Result<Result<String, Fault>> {
        let word = self.tools.variant.arch.pointer_width;
        let mut text = self.runtime.data_layout.clone();
        for (position, Source { text: own, caller, name, .. }) in members {
            let entry = format!("{{ i{word}, ptr }} {{ i{word} {position}, ptr @{name}.call }}");
            text.extend(
                [own, caller, &format!("@{name}.entry = global {entry}, section \"programs\", align {}\n", word / 8)]
                    .map(String::as_str),
            );
        }
        text.extend(members.iter().flat_map(|(_, it)| &it.declarations).unique().flat_map(|line| [line, "\n"]));
        // The WebAssembly linker drops what nothing names.
        let entries = members.iter().map(|(_, it)| format!("ptr @{}.entry", it.name)).join(", ");
        text += &format!(
            "@llvm.used = appending global [{} x ptr] [{entries}], section \"llvm.metadata\"\n",
            members.len()
        );
        let mut steps = self.tools.compiling(name, pipeline);
        for step in &mut steps {
            step.arguments
                .extend(self.limits[usize::from(step.tool == "llc")].map(|it| format!("-opt-bisect-limit={it}")));
        }
        // A program that is slow in a module of many is tried alone.
        let lanes = if let [(_, only)] = members { only.lanes } else { 0 };
        self.tools.build(folder, name, &text, &steps, lanes)
    }

    /// A tool that fails mostly names the function to blame. The others are then compiled without it.
    fn compile_all(
        &self,
        folder: &Path,
        members: &[Member],
        pipeline: Pipeline,
        done: &mut Compiled,
    ) -> anyhow::Result<()> {
        let Some((first, source)) = members.first() else { return Ok(()) };
        let name = format!("m{first}");
        match self.compile(folder, &name, members, pipeline)? {
            Ok(_) => done.objects.push(name + ".o"),
            Err(fault) if source.is_written && fault.is_unreadable() => {
                done.left_out
                    .insert(*first, Failure::Unsupported(format!("this LLVM cannot read it: {}", fault.failure)));
            }
            Err(fault) if members.len() == 1 => _ = done.left_out.insert(*first, fault.failure),
            Err(fault) => {
                let program = fault.function().and_then(|function| function.split('.').next());
                let (before, after) = match members.iter().position(|(_, it)| Some(&*it.name) == program) {
                    // It may only have been the one at which a slow tool ran out of time.
                    Some(at) if fault.failure == Failure::Timeout => {
                        (members[at..=at].to_vec(), [&members[at + 1..], &members[..at]].concat())
                    }
                    // Those that the tool has not come to go first, so that the rest are compiled only once more.
                    Some(at) => {
                        done.left_out.insert(members[at].0, fault.failure);
                        (Vec::new(), [&members[at + 1..], &members[..at]].concat())
                    }
                    None => (members[..members.len() / 2].to_vec(), members[members.len() / 2..].to_vec()),
                };
                [before, after].iter().try_for_each(|part| self.compile_all(folder, part, pipeline, done))?;
            }
        }
        Ok(())
    }
}

impl BatchCompiler for Builder {
    type Source = Source;

    const HAS_NATIVE_LANES: bool = true;

    fn emit(&self, job: Job, name: &str) -> Result<Source, Failure> {
        if let Some((declaration, text)) = written::source(job.program, PROBE).and_then(|it| it.split_once('\n')) {
            let (text, declarations) = (text.replace("PROBE", name), [declaration.into()].into());
            return Ok(Source { text, declarations, name: name.into(), ..Source::default() });
        }
        self.launcher.admit(job.program, self.tools.variant.arch.errata)?;
        let source = write(job.program, name, &self.tools, job.mode)?;
        let entry = job.program.entry();
        if job.inputs.rows * wire::result_size(&entry.results).max(entry.parameters().map(wire::size).sum()) > AREA {
            return Err(Failure::Unsupported(format!("inputs or results over the limit of {AREA} bytes")));
        }
        Ok(source)
    }

    fn build(&self, folder: &Path, programs: &[(Job, &Source)]) -> anyhow::Result<Result<LeftOut, Failure>> {
        let module = |&(at, source): &Member| {
            (self.tools.mode(programs[at].0.program, programs[at].0.mode).pipeline, source.is_written.then_some(at))
        };
        let modules = programs.iter().map(|&(_, source)| source).enumerate().into_group_map_by(module);
        let mut done = Compiled { objects: vec!["runtime.o".into()], ..Compiled::default() };
        for ((pipeline, _), members) in modules.into_iter().sorted_by_key(|(module, _)| *module) {
            self.compile_all(folder, &members, pipeline, &mut done)?;
        }
        if done.objects.len() == 1 {
            return Ok(Ok(done.left_out));
        }
        let runtime = folder.join("runtime.o");
        std::fs::write(runtime, &self.runtime.object)
            .with_context(|| format!("cannot write to {}", folder.display()))?;
        Ok(match self.tools.link(folder, &done.objects, "program")? {
            Ok(_) => Ok(done.left_out),
            Err(fault) => Err(match fault.undefined().first() {
                Some(name) => Failure::Unsupported(format!("it calls {name}, which Lockstep has no builtin for")),
                None => fault.failure,
            }),
        })
    }

    fn command(&self, folder: &Path, launcher: &Launcher) -> Command {
        launcher.command(&folder.join("program"))
    }

    fn start_limit(&self) -> Duration {
        START_LIMIT
    }

    fn run_limit(&self, job: Job) -> Duration {
        RUN_LIMIT * (1 + job.inputs.rows as u32 / 4096)
    }

    fn trap(&self, _: u64) -> Result<Trap, Failure> {
        Err(Failure::Crash("it wrote outside its results".into()))
    }
}
