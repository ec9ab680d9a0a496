//! Runs `opt`, `llc` and the linker, and reads what they say when they fail.

use crate::arch::Variant;
use crate::modes::Pipeline;
use crate::toolchain::Toolchain;
use anyhow::Context;
use itertools::Itertools;
use lockstep_targets::process::Process;
use lockstep_targets::{Failure, health, stop};
use rustix::process::{Resource, Rlimit, Signal, setrlimit};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Command, ExitStatus};
use std::sync::Arc;
use std::time::Duration;

/// The CPU time of one tool, for any module and for each kilobyte of it.
const LIMIT: Duration = Duration::from_secs(2);
const LIMIT_PER_KILOBYTE: Duration = Duration::from_millis(10);

/// Where a processor lacks a vector op, each lane becomes an op, and some passes take the square of their number.
const LIMIT_PER_LANE: Duration = Duration::from_millis(10);

/// One LLVM, set up for one variant.
#[derive(Clone)]
pub struct Tools {
    pub toolchain: Arc<Toolchain>,
    pub variant: Variant,
}

/// One run of a tool.
#[derive(Clone)]
pub struct Step {
    pub tool: &'static str,
    pub arguments: Vec<String>,
}

/// A tool that has failed.
pub struct Fault {
    pub failure: Failure,
    /// All that it printed.
    pub said: String,
}

impl Tools {
    /// What makes `NAME.o` of `NAME.ll`.
    pub fn compiling(&self, name: &str, pipeline: Pipeline) -> Vec<Step> {
        let step = |tool, own: Vec<String>, input: &str, output: &str| {
            let opaque = (self.toolchain.release < 15).then(|| "-opaque-pointers".into());
            let files = [format!("{name}.{input}"), "-o".into(), format!("{name}.{output}")];
            Step { tool, arguments: own.into_iter().chain(self.variant.flags()).chain(opaque).chain(files).collect() }
        };
        let opt = pipeline.opt.map(|level| step("opt", vec![format!("-O{level}")], "ll", "bc"));
        let llc =
            pipeline.llc.split(' ').chain(["-relocation-model=static", "-filetype=obj"]).map(Into::into).collect();
        let input = if opt.is_some() { "bc" } else { "ll" };
        opt.into_iter().chain([step("llc", llc, input, "o")]).collect()
    }

    /// What makes an executable of some objects.
    pub fn linking(&self, objects: &[String], output: &str) -> Step {
        let (tool, flags) = match self.variant.is_wasm() {
            true => ("wasm-ld", &["--stack-first", "-z", "stack-size=4194304"][..]),
            false => ("ld.lld", &["-static", "-e", "_start"][..]),
        };
        let words = flags.iter().copied().chain(objects.iter().map(String::as_str)).chain(["-o", output]);
        Step { tool, arguments: words.map(Into::into).collect() }
    }

    /// Writes `NAME.ll`, and takes some steps. They get more time for each of `lanes`.
    pub fn build(
        &self,
        folder: &Path,
        name: &str,
        text: &str,
        steps: &[Step],
        lanes: usize,
    ) -> anyhow::Result<Result<String, Fault>> {
        let file = folder.join(format!("{name}.ll"));
        std::fs::write(file, text).with_context(|| format!("cannot write to {}", folder.display()))?;
        let mut said = String::new();
        let limit = LIMIT + LIMIT_PER_KILOBYTE * (text.len() >> 10) as u32 + LIMIT_PER_LANE * lanes as u32;
        for step in steps {
            match self.run(folder, step, limit)? {
                Ok(more) => said += &more,
                fault => return Ok(fault),
            }
        }
        Ok(Ok(said))
    }

    /// Takes the step of linking.
    pub fn link(&self, folder: &Path, objects: &[String], output: &str) -> anyhow::Result<Result<String, Fault>> {
        let mut step = self.linking(objects, output);
        step.arguments.push("--threads=1".into());
        self.run(folder, &step, 5 * LIMIT)
    }

    /// Gives what the tool printed.
    fn run(&self, folder: &Path, step: &Step, limit: Duration) -> anyhow::Result<Result<String, Fault>> {
        // A tool that writes nothing must not leave an earlier build to be run.
        let output = step.arguments.iter().skip_while(|it| *it != "-o").nth(1).map(|name| folder.join(name));
        output.iter().for_each(|path| _ = std::fs::remove_file(path));
        let mut command = Command::new(self.toolchain.tool(step.tool));
        command.current_dir(folder).args(&step.arguments).env("LLVM_DISABLE_SYMBOLIZATION", "1");
        // At this limit the tool gets a signal, and names the function that it was in.
        let seconds = Rlimit { current: Some(limit.as_secs()), maximum: Some(limit.as_secs() + 2) };
        // SAFETY: it is a plain system call, which may be made between fork and exec.
        unsafe { command.pre_exec(move || setrlimit(Resource::Cpu, seconds).or(Ok(()))) };
        let (failure, said) = match Process::spawn(&mut command)?.finish(2 * limit)? {
            Ok((status, said)) if status.success() && output.is_some_and(|it| it.exists()) => return Ok(Ok(said)),
            Ok((status, said)) => (failure(step.tool, status, &said), said),
            Err(failure) => (failure, String::new()),
        };
        health::ensure_room(folder, &Failure::Crash(said.clone()))?;
        Ok(Err(Fault { failure, said }))
    }
}

impl Fault {
    /// The function that the tool was working on.
    pub fn function(&self) -> Option<&str> {
        let signs = ["on function '@", "on function \"", "In function: ", "in function ", "(in function: "];
        let rest = signs.into_iter().find_map(|sign| Some(self.said.rsplit_once(sign)?.1))?;
        rest.split(|c: char| !c.is_ascii_alphanumeric() && c != '.').next()
    }

    /// The pass that it was running.
    pub fn pass(&self) -> Option<&str> {
        pass(&self.said)
    }

    /// The symbols that the linker did not find.
    pub fn undefined(&self) -> Vec<&str> {
        self.said.lines().filter_map(|line| Some(line.split_once("undefined symbol: ")?.1.trim())).unique().collect()
    }

    /// Whether it is about the text of the module, or about rules that the text breaks.
    pub fn is_unreadable(&self) -> bool {
        self.said.lines().any(|line| line.contains(".ll:") && line.contains("error:"))
    }
}

fn pass(said: &str) -> Option<&str> {
    said.rsplit_once("Running pass ")?.1.split(['\'', '"', '<']).nth(1)
}

fn failure(tool: &str, status: ExitStatus, said: &str) -> Failure {
    if said.contains("CPU time limit") || status.signal() == Some(Signal::XCPU.as_raw()) {
        stop::count_hang();
        return Failure::Timeout;
    }
    let after = |sign: &str| said.lines().find_map(|line| Some(line.rsplit_once(sign)?.1.trim()));
    let complaint = ["Assertion ", "LLVM ERROR: ", "UNREACHABLE ", "error: "].into_iter().find_map(after).map(gist);
    let place = pass(said).map(|pass| format!(", in {pass}")).unwrap_or_default();
    match (complaint, status.signal()) {
        (Some(complaint), None) if !said.contains("LLVM ERROR") => Failure::Rejected(format!("{tool}: {complaint}")),
        (Some(complaint), _) => Failure::Crash(format!("{tool}{place}: {complaint}")),
        (None, Some(signal)) => {
            let frame = innermost_frame(said).map(|name| format!(" in {name}")).unwrap_or_default();
            Failure::Crash(format!("{tool}{place}: signal {signal}{frame}"))
        }
        (None, None) => Failure::Rejected(format!("{tool} ended with {status}, and wrote no output")),
    }
}

/// A complaint without the addresses, the nodes and the names that differ from build to build.
fn gist(complaint: &str) -> String {
    let is_node = |word: &str| {
        word.starts_with("0x") || word.strip_prefix('t').is_some_and(|it| it.starts_with(char::is_numeric))
    };
    let complaint = complaint.split(" (in function").next().unwrap_or_default();
    let is_name =
        |word: &str| word.trim_start_matches(['@', '\'']).strip_prefix('f').is_some_and(|it| it.contains('.'));
    complaint.split_whitespace().filter(|word| !is_node(word) && !is_name(word)).join(" ")
}

/// The first function of LLVM's in a stack dump, after those that print it.
fn innermost_frame(said: &str) -> Option<&str> {
    let names = said.lines().filter_map(|line| line.split_once(" llvm::")?.1.split(['(', '<']).next());
    names.into_iter().find(|name| !name.starts_with("sys::"))
}
