//! The Cranelift under test: the one that is linked in, or a [worker](crate::worker) that was built against another.

use crate::clif;
use crate::worker::{Code, Compiler, Relocation};
use anyhow::Context;
use cranelift_codegen::ir::Function;
use itertools::Itertools;
use lockstep_targets::guard::catch_panic;
use lockstep_targets::process::{Answer, Process};
use lockstep_targets::{Broken, Failure, meter, wire};
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

const CPU_LIMIT: Duration = Duration::from_secs(10);

/// The copy of Cranelift in this process.
pub struct Linked(Compiler);

impl Linked {
    pub fn new() -> Linked {
        Linked(Compiler::new())
    }

    pub fn compile(&mut self, configuration: &str, function: &Function) -> Result<Code, Failure> {
        let code = catch_panic(|| self.0.compile(configuration, function).map_err(Failure::Rejected));
        if matches!(code, Err(Failure::Panic(_))) {
            self.0 = Compiler::new();
        }
        code
    }

    /// The same for the functions under test, whose time is measured.
    pub fn compile_all(&mut self, configuration: &str, functions: &[Function]) -> Result<Vec<Code>, Failure> {
        meter::UNDER_TEST.time(|| functions.iter().map(|function| self.compile(configuration, function)).collect())
    }
}

/// What a worker made of some functions.
pub struct Compiled {
    pub code: Result<Vec<Code>, Failure>,
    /// The CLIF that the mid-end gave, if it was asked for and came to an end.
    pub optimised: String,
    /// The rules that fired, if they were asked for.
    pub rules: Vec<String>,
}

pub struct Worker {
    /// The program and its arguments.
    words: Vec<PathBuf>,
    process: Option<Process>,
    /// That of its Cranelift.
    pub version: String,
}

impl Worker {
    pub fn start(words: Vec<PathBuf>) -> anyhow::Result<Worker> {
        let mut process = Process::spawn(Command::new(&words[0]).args(&words[1..]))?;
        let version = receive(&mut process)?
            .map_err(|it| Broken(format!("Cranelift is broken: its worker does not start: {it}")))?;
        Ok(Worker { words, process: Some(process), version })
    }

    pub fn compile(&mut self, configuration: &str, functions: &[Function], explains: bool) -> anyhow::Result<Compiled> {
        if self.process.is_none() {
            *self = Worker::start(self.words.clone())?;
        }
        let mut process = self.process.take().context("it has just been started")?;
        let request = format!(
            "{configuration}\n{}\n{}",
            if explains { "explain" } else { "compile" },
            functions.iter().map(clif::text).format("\n")
        );
        let answer =
            match process.send(&[&(request.len() as u64).to_le_bytes(), request.as_bytes()].concat(), CPU_LIMIT)? {
                Ok(()) => receive(&mut process)?,
                Err(failure) => Err(failure),
            };
        self.process = answer.is_ok().then_some(process);
        match answer {
            Ok(answer) => {
                parse(&answer).context(Broken("Cranelift's worker gave an answer that cannot be read".into()))
            }
            Err(failure) => Ok(Compiled { code: Err(failure), optimised: String::new(), rules: Vec::new() }),
        }
    }
}

fn receive(process: &mut Process) -> Answer<String> {
    let bytes = match process.receive(size_of::<u64>(), CPU_LIMIT)? {
        Ok(length) if wire::read_number(&length) >> 32 != 0 => {
            Err(Failure::Crash("it printed on standard output".into()))
        }
        Ok(length) => process.receive(wire::read_number(&length) as usize, CPU_LIMIT)?,
        failure => failure,
    };
    Ok(bytes.map(|bytes| String::from_utf8_lossy(&bytes).into()))
}

fn parse(mut answer: &str) -> Option<Compiled> {
    let mut functions: Vec<Code> = Vec::new();
    let mut optimised = String::new();
    let mut rules = Vec::new();
    let failure = loop {
        let Some((word, all)) = answer.split_once(' ') else { break None };
        let (line, rest) = all.split_once('\n').unwrap_or((all, ""));
        match (word, &line.split(' ').collect_vec()[..]) {
            ("function", &[name, digits]) => {
                let bytes = (0..digits.len()).step_by(2).map(|at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok());
                functions.push(Code { name: name.into(), bytes: bytes.collect::<Option<_>>()?, ..Code::default() });
            }
            ("relocation", &[offset, addend, kind, symbol]) => functions.last_mut()?.relocations.push(Relocation {
                offset: offset.parse().ok()?,
                addend: addend.parse().ok()?,
                kind: kind.into(),
                symbol: symbol.into(),
            }),
            ("trap", &[offset, name]) => functions.last_mut()?.traps.push((offset.parse().ok()?, name.into())),
            ("optimised", _) => optimised.extend([line, "\n"]),
            ("rule", _) => rules.push(line.into()),
            ("rejected", _) => break Some(Failure::Rejected(all.into())),
            ("panicked", _) => break Some(Failure::Panic(all.into())),
            ("unreadable", _) => {
                break Some(Failure::Unsupported(format!("this Cranelift cannot read the CLIF: {all}")));
            }
            _ => return None,
        }
        answer = rest;
    };
    Some(Compiled { code: failure.map_or(Ok(functions), Err), optimised, rules })
}
