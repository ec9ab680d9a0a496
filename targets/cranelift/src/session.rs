//! Compiles a program, links it to the code that calls it, and runs it.

use crate::codegen::{Compiled, Linked, Worker};
use crate::isa::{Arch, Level};
use crate::link::Image;
use crate::modes::Mode;
use crate::runner::Runner;
use crate::worker::Code;
use crate::{lower, runtime};
use cranelift_codegen::ir::{Function, LibCall, Signature};
use itertools::Itertools;
use lockstep_targets::errata::CTZW;
use lockstep_targets::lacks::Record;
use lockstep_targets::{Execution, Failure, Job, Session, health, wire};
use rustc_hash::FxHashMap;
use std::rc::Rc;

const MAX_CACHED_TRAMPOLINES: usize = 4096;

pub struct Running {
    arch: &'static Arch,
    level: &'static Level,
    pub modes: Vec<Mode>,
    /// Compiles the library calls, and the rest too unless there is a worker.
    linked: Linked,
    worker: Option<Worker>,
    trampolines: FxHashMap<Signature, Rc<Code>>,
    pub runner: Runner,
    lacks: Record,
}

impl Session for Running {
    fn run(&mut self, jobs: &[Job]) -> anyhow::Result<Vec<Execution>> {
        jobs.iter().map(|&job| self.execute(job)).collect()
    }
}

impl Running {
    pub fn new(
        arch: &'static Arch,
        level: &'static Level,
        worker: Option<Worker>,
        lacks: Record,
    ) -> anyhow::Result<Running> {
        let runner = Runner::new(arch, level)?;
        let modes = Mode::all(arch, level);
        Ok(Running {
            arch,
            level,
            modes,
            linked: Linked::new(),
            worker,
            trampolines: FxHashMap::default(),
            runner,
            lacks,
        })
    }

    /// Whether the machine has the instructions of the level. A probe that does not compile is no gap of the machine's.
    pub fn runs_its_level(&mut self) -> anyhow::Result<bool> {
        for probe in lockstep_interp::parse(include_str!("probe.mlir")) {
            let probe = probe?;
            let (compiled, execution) =
                self.attempt(Job { program: &probe.program, inputs: &probe.inputs(), mode: 0 }, false)?;
            if compiled.code.is_ok() && execution.is_err() {
                return Ok(false);
            }
        }
        Ok(health::echo(|job| self.execute(job))?.is_ok())
    }

    pub fn execute(&mut self, job: Job) -> anyhow::Result<Execution> {
        Ok(self.attempt(job, false)?.1)
    }

    /// Also gives what the compiler did. Only a worker `explains`.
    pub fn attempt(&mut self, job: Job, explains: bool) -> anyhow::Result<(Compiled, Execution)> {
        let plain = |code| Compiled { code, optimised: String::new(), rules: Vec::new() };
        let functions = match self.lower(job) {
            Ok(functions) => functions,
            Err(failure) => return Ok((plain(Err(failure.clone())), Err(failure))),
        };
        let configuration = &self.modes[job.mode].configuration;
        let compiled = match &mut self.worker {
            Some(worker) => worker.compile(configuration, &functions, explains)?,
            None => plain(self.linked.compile_all(configuration, &functions)),
        };
        let main = &functions[functions.len() - 1].signature;
        let image = match &compiled.code {
            Ok(code) => self.trampoline(main)?.and_then(|trampoline| self.link(&trampoline, code)),
            Err(failure) => Err(failure.clone()),
        };
        let image = match image {
            Ok(image) => image,
            Err(failure) => return Ok((compiled, Err(self.lacks.sort(job.program, without_constants(failure))))),
        };
        let types = &job.program.entry().results;
        let bytes = self.runner.run(&image, job.inputs, wire::result_size(types))?;
        Ok((compiled, bytes.and_then(|bytes| wire::read_results(types, &bytes, |address| image.trap_at(address)))))
    }

    fn lower(&self, job: Job) -> Result<Vec<Function>, Failure> {
        let mode = &self.modes[job.mode];
        self.runner.launcher.admit(job.program, mode.has("has_zbb").then_some(&CTZW))?;
        let functions = lower::lower(job.program, self.arch, mode)?;
        let has_vectors =
            |function: &Function| function.dfg.values().any(|value| function.dfg.value_type(value).is_vector());
        if self.arch.name == "riscv64" && !mode.has("has_v") && functions.iter().any(has_vectors) {
            return Err(Failure::Unsupported("no vectors without the V extension".into()));
        }
        Ok(functions)
    }

    /// The compiler under test makes it, because calling conventions such as `tail` change from release to release.
    fn trampoline(&mut self, main: &Signature) -> anyhow::Result<Result<Rc<Code>, Failure>> {
        if let Some(code) = self.trampolines.get(main) {
            return Ok(Ok(code.clone()));
        }
        if self.trampolines.len() == MAX_CACHED_TRAMPOLINES {
            self.trampolines.clear();
        }
        let (configuration, function) = (&Mode::plain(self.arch, self.level).configuration, runtime::trampoline(main));
        let code = match &mut self.worker {
            Some(worker) => worker.compile(configuration, &[function], false)?.code.map(|mut code| code.remove(0)),
            None => self.linked.compile(configuration, &function),
        };
        let code =
            code.map(Rc::new).map_err(|it| Failure::Rejected(format!("cannot call a function of this type: {it}")));
        Ok(code.inspect(|code| _ = self.trampolines.insert(main.clone(), code.clone())))
    }

    fn link(&mut self, trampoline: &Code, code: &[Code]) -> Result<Image, Failure> {
        let symbols = code.iter().flat_map(|code| &code.relocations).map(|relocation| &relocation.symbol);
        let calls = symbols.filter_map(|symbol| symbol.strip_prefix('%')?.parse().ok()).unique();
        let library: Vec<_> = calls.map(|call| self.library_call(call)).try_collect()?;
        let all = [trampoline].into_iter().chain(code).chain(&library).collect_vec();
        Image::link(&all, runtime::CODE as u64, self.arch.is_big_endian())
    }

    fn library_call(&mut self, call: LibCall) -> Result<Code, Failure> {
        let function =
            runtime::library_call(call).ok_or_else(|| Failure::Unsupported(format!("no library call {call}")))?;
        let code = self.linked.compile(&Mode::plain(self.arch, &self.arch.levels[0]).configuration, &function)?;
        Ok(Code { name: format!("%{call}"), ..code })
    }
}

/// A refusal quotes the instruction with the values of its operands, which would make one lack many findings.
fn without_constants(failure: Failure) -> Failure {
    let Failure::Rejected(message) = &failure else { return failure };
    let parts = message.split_once("  ; v").and_then(|(before, rest)| Some([before, &rest[rest.find('`')?..]]));
    parts.map(|parts| Failure::Rejected(parts.concat())).unwrap_or(failure)
}
