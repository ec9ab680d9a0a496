//! Calls a driver's functions in a long-lived Python. `python/serve.py` is the other end.

use super::complaint::{self, Complaint};
use super::python::Stage;
use crate::process::Process;
use crate::{Failure, wire};
use anyhow::{Context, anyhow};
use rustc_hash::FxHashMap;
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::cell::RefCell;
use std::time::Duration;

const GREETING: &[u8] = b"\0lockstep\0";
const LENGTH_SIZE: usize = 8;

const CPU_LIMIT: Duration = Duration::from_secs(30);
const EMULATED_CPU_LIMIT: Duration = Duration::from_secs(600);

/// The limit grows by that much again for each this many bytes of the program.
const BYTES_PER_LIMIT: usize = 1 << 18;

/// The first import of a compiler has to compile all its Python files.
const START_LIMIT: Duration = Duration::from_secs(600);

/// The compilers keep something of every program, so a worker is replaced after this many.
const LIFETIME: usize = 2000;

thread_local! {
    /// The idle workers, by command line and driver. Targets that differ only in an argument share one. A worker is
    /// killed when the thread that started it ends, so no other thread may use it.
    static IDLE: RefCell<FxHashMap<String, Worker>> = RefCell::default();
}

pub struct Worker {
    process: Process,
    limit: Duration,
    role: &'static str,
    uses: usize,
    /// The size of the largest request of the work in hand. Some compilers put off their work until the first call.
    largest: usize,
}

/// Why a function gave no result.
pub enum Stop {
    /// It raised an exception.
    Raised(Complaint),
    /// The worker is dead or hung.
    Lost(Failure),
    /// What came back was not a reply.
    Garbled(anyhow::Error),
}

impl Stage {
    /// Does some work in this thread's worker. Earlier work may have harmed that, so a crash must repeat in a new one.
    pub fn with_worker<T>(
        &self,
        mut work: impl FnMut(&mut Worker) -> Result<T, Stop>,
    ) -> anyhow::Result<Result<T, Stop>> {
        let key = format!("{:?} {:?} {}", self.words, self.variables, self.driver.module);
        loop {
            let idle = IDLE.with_borrow_mut(|idle| idle.remove(&key)).filter(|worker| worker.uses < LIFETIME);
            let mut worker = idle.map_or_else(|| self.spawn(), Ok)?;
            (worker.uses, worker.largest) = (worker.uses + 1, 0);
            match work(&mut worker) {
                Err(Stop::Lost(Failure::Crash(_)) | Stop::Garbled(_)) if worker.uses > 1 => {}
                lost @ Err(Stop::Lost(_) | Stop::Garbled(_)) => return Ok(lost),
                done => {
                    IDLE.with_borrow_mut(|idle| idle.insert(key, worker));
                    return Ok(done);
                }
            }
        }
    }

    /// Calls one function.
    pub fn ask<T: DeserializeOwned>(
        &self,
        name: &str,
        arguments: impl Serialize,
    ) -> anyhow::Result<Result<T, Failure>> {
        let answer = self.with_worker(|worker| worker.ask(name, &arguments))?;
        Ok(answer.map_err(Stop::into_failure))
    }

    fn spawn(&self) -> anyhow::Result<Worker> {
        let script = [include_str!("python/serve.py"), self.driver.source, self.driver.tools, "serve(globals())"];
        let mut process = Process::spawn(self.command().arg("-c").arg(script.join("\n")))?;
        process.is_cause = complaint::is_fatal;
        // What comes before the greeting was printed as Python started.
        let mut seen = Vec::new();
        while !seen.ends_with(GREETING) {
            let byte = process.receive(1, START_LIMIT).map_err(|failure| {
                anyhow!("{}", process.errors().lines().last().map_or(failure.to_string(), String::from))
            });
            seen.extend(
                byte.with_context(|| format!("{} cannot load {}", self.words[0].display(), self.driver.module))?,
            );
        }
        let limit = if self.is_emulated { EMULATED_CPU_LIMIT } else { CPU_LIMIT };
        Ok(Worker { process, limit, role: self.driver.role, uses: 0, largest: 0 })
    }
}

impl Worker {
    /// Calls a function with a tuple of arguments.
    pub fn ask<T: DeserializeOwned>(&mut self, name: &str, arguments: impl Serialize) -> Result<T, Stop> {
        let request = serde_json::to_vec(&(name, arguments)).expect("a request has only text and numbers");
        let reply = self.exchange(&request).map_err(|failure| match failure {
            Failure::Crash(ending) => Stop::Lost(Failure::Crash(format!("{}: {ending}", self.role))),
            other => Stop::Lost(other),
        })?;
        let reply: Result<T, Complaint> =
            serde_json::from_slice(&reply).map_err(|error| Stop::Garbled(error.into()))?;
        reply.map_err(|complaint| Stop::Raised(Complaint { role: self.role, ..complaint }))
    }

    fn exchange(&mut self, request: &[u8]) -> Result<Vec<u8>, Failure> {
        self.largest = self.largest.max(request.len());
        let limit = self.limit * (1 + self.largest / BYTES_PER_LIMIT) as u32;
        self.process.send(&(request.len() as u64).to_le_bytes())?;
        self.process.send(request)?;
        let length = wire::read_number(&self.process.receive(LENGTH_SIZE, limit)?);
        self.process.receive(length as usize, limit)
    }
}

impl Stop {
    pub fn into_failure(self) -> Failure {
        match self {
            Stop::Raised(complaint) => complaint.failure(),
            Stop::Lost(failure) => failure,
            Stop::Garbled(error) => Failure::Crash(format!("the worker's reply is garbled: {error}")),
        }
    }
}
