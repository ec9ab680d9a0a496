//! What every executable for a variant is linked with: the loop that answers requests, and the builtins that have passed
//! their probes. Probing takes seconds, so the result is kept in the cache.

use crate::arch::{Arch, SystemCall};
use crate::builtins::{self, Builtin, HELPERS};
use crate::modes::PLAIN;
use crate::session::{self, PROBE};
use crate::tools::{Step, Tools};
use anyhow::{Context, anyhow};
use itertools::Itertools;
use lockstep_generate::{STEPS, inputs_for};
use lockstep_interp::contract::LLVM;
use lockstep_judge::Trial;
use lockstep_targets::batch::GREETING;
use lockstep_targets::emulator::Launcher;
use lockstep_targets::{Broken, Job, Session, cache, content, written};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// The most bytes of inputs or of results in one request.
pub const AREA: usize = 32 << 20;

const PROBE_ROWS: usize = 400;

/// How many runtimes the cache keeps.
const KEPT: usize = 400;

#[derive(Serialize, Deserialize)]
pub struct Runtime {
    /// The line with which each module begins. Older releases of `opt` do not take it from the triple.
    pub data_layout: String,
    pub object: Vec<u8>,
    /// Those of the builtins that are trusted, by name.
    pub definitions: BTreeMap<String, String>,
}

impl Runtime {
    /// That of the cache, or else a new one.
    pub fn get(tools: &Tools, launcher: &Launcher) -> anyhow::Result<Runtime> {
        let builtins = &builtins::all(tools.variant.arch);
        let all = builtins.iter().flat_map(|it| &it.candidates).map(|it| it.definition()).join("");
        let makers = format!("{} {:?} {:?}", tools.toolchain.digest(), tools.variant.flags(), launcher.emulator());
        let key = content::hash([makers, text(tools.variant.arch, &all)]);
        let Ok(lease) = cache::root().and_then(|root| cache::take(&root.join("llvm-runtimes"), &key, KEPT)) else {
            return Runtime::probe(tools, launcher, builtins);
        };
        let file = lease.path.join("runtime.json");
        if let Some(runtime) = std::fs::read(&file).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
            return Ok(runtime);
        }
        let runtime = Runtime::probe(tools, launcher, builtins)?;
        // Without a cache, it is only slower.
        if let Ok(written) = tempfile::NamedTempFile::new_in(&lease.path) {
            _ = std::fs::write(&written, serde_json::to_vec(&runtime)?).map(|()| written.persist(file));
        }
        Ok(runtime)
    }

    /// Tries the candidates of each builtin in turn, until all that are left pass together.
    fn probe(tools: &Tools, launcher: &Launcher, builtins: &[Builtin]) -> anyhow::Result<Runtime> {
        let data_layout = data_layout(tools)?;
        let can_express = |it: &Builtin| session::write(&it.program, "f", tools, PLAIN_MODE).is_ok();
        let mut choices = builtins.iter().map(|it| if can_express(it) { 0 } else { usize::MAX }).collect_vec();
        loop {
            let chosen = || builtins.iter().zip(&choices).map(|(it, &choice)| (it, it.candidates.get(choice)));
            let definitions = chosen().filter_map(|(it, chosen)| Some((it.name.clone(), chosen?.definition())));
            let linked =
                chosen().map(|(it, chosen)| chosen.map_or_else(|| it.candidates[0].stub(), |it| it.definition()));
            let object = compile(tools, &format!("{data_layout}{}", text(tools.variant.arch, &{ linked }.join(""))))?;
            let runtime =
                Arc::new(Runtime { data_layout: data_layout.clone(), object, definitions: definitions.collect() });

            let mut trials = Vec::new();
            for (at, (builtin, candidate)) in chosen().enumerate().filter_map(|(at, (it, own))| Some((at, (it, own?))))
            {
                let direct =
                    written::attach(builtin.program.clone(), PROBE, filled(tools.variant.arch, &candidate.probe()));
                // Only LLVM's own call shows which convention it takes the builtin to have.
                let by_op = (builtin.candidates.len() > 1).then(|| builtin.program.clone());
                for program in [direct].into_iter().chain(by_op) {
                    let inputs = inputs_for(&program, PROBE_ROWS, 0);
                    trials.push((at, Trial::new(program, inputs, &LLVM, STEPS)?));
                }
            }
            let failed = failures(session::open(tools, launcher, &runtime), &trials)?;
            if failed.is_empty() {
                return Arc::into_inner(runtime).context("the session has ended");
            }
            failed.into_iter().for_each(|at| choices[at] += 1);
        }
    }
}

/// The mode of `llc` alone, with inputs as loads.
const PLAIN_MODE: usize = 4;

/// The builtins whose trials go wrong. One that only calls another which has failed is among them.
fn failures(mut session: impl Session, trials: &[(usize, Trial)]) -> anyhow::Result<Vec<usize>> {
    let jobs = trials.iter().map(|(_, it)| Job { program: &it.program, inputs: &it.inputs, mode: PLAIN_MODE });
    let executions = session.run(&jobs.collect_vec())?;
    Ok(trials
        .iter()
        .zip(&executions)
        .filter(|((_, trial), it)| !trial.accepts(it))
        .map(|((at, _), _)| *at)
        .unique()
        .collect())
}

/// The whole runtime, around these builtins.
fn text(arch: &Arch, builtins: &str) -> String {
    filled(arch, &[include_str!("serve.ll"), &system_call(arch), &HELPERS.concat(), builtins].concat())
}

/// Puts an architecture's numbers in the place of the words in capitals.
pub fn filled(arch: &Arch, text: &str) -> String {
    let [read, write, exit] = arch.system_call.as_ref().map_or([0, 1, 2], |it| it.numbers).map(u64::from);
    let numbers = [("READ", read), ("WRITE", write), ("EXIT", exit), ("GREETING", GREETING), ("AREA", AREA as u64)];
    let text = text.replace("WORD", &format!("i{}", arch.pointer_width));
    numbers.into_iter().fold(text, |text, (word, number)| text.replace(word, &number.to_string()))
}

/// The function `@system_call`. As it is never inlined, the registers that the kernel changes need no mention.
pub fn system_call(arch: &Arch) -> String {
    let Some(SystemCall { instruction, registers, .. }) = arch.system_call else {
        return include_str!("wasi.ll").into();
    };
    let arguments = "WORD %number, WORD %a, WORD %b, WORD %c";
    format!(
        "define WORD @system_call({arguments}) nounwind noinline {{\n  \
         %r = call WORD asm sideeffect \"{instruction}\", \"{registers},~{{memory}}\"({arguments})\n  ret WORD %r\n}}\n"
    )
}

fn compile(tools: &Tools, text: &str) -> anyhow::Result<Vec<u8>> {
    let mut steps = tools.compiling("runtime", PLAIN);
    steps[0].arguments.extend(tools.variant.level.runtime_flag.map(String::from));
    output(tools, text, &steps, "runtime.o")
}

/// `llc` prints it with the module when it is stopped early.
fn data_layout(tools: &Tools) -> anyhow::Result<String> {
    let own = ["-stop-before=finalize-isel", "runtime.ll", "-o", "runtime.mir"].map(String::from);
    let step = Step { tool: "llc", arguments: tools.variant.flags().into_iter().chain(own).collect() };
    let printed = String::from_utf8(output(tools, "", &[step], "runtime.mir")?)?;
    let line = printed.lines().map(str::trim).find(|line| line.starts_with("target datalayout"));
    Ok(format!("{}\n", line.ok_or_else(|| Broken("llc does not tell its data layout".into()))?))
}

fn output(tools: &Tools, text: &str, steps: &[Step], file: &str) -> anyhow::Result<Vec<u8>> {
    let folder = cache::scratch("llvm")?;
    let (version, name) = (&tools.toolchain.version, tools.variant.name());
    match tools.build(folder.path(), "runtime", text, steps, 0)? {
        Ok(_) => Ok(std::fs::read(folder.path().join(file))?),
        Err(fault) if ["unable to get target", "No available targets"].iter().any(|it| fault.said.contains(it)) => {
            Err(anyhow!("this LLVM was built without that back end"))
        }
        Err(fault) => Err(Broken(format!(
            "LLVM {version} is broken: it cannot compile the runtime for {name}: {}",
            fault.failure
        ))
        .into()),
    }
}
