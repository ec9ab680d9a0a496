//! The running targets of one thread.

use crate::worker::Worker;
use crate::{Execution, Job, Session, Target, stop};
use rustc_hash::FxHashMap;
use std::path::PathBuf;

/// Where compilers that are linked in do their work.
#[derive(Clone, Debug)]
pub enum Isolation {
    /// In this process, where a coverage-guided fuzzer can see them. Only a panic is survived.
    None,
    /// In `<this executable> worker`, so that an abort or a hang costs one case too.
    Worker(PathBuf),
}

/// Starts each target when it is first used, and keeps it until dropped.
pub struct Sessions {
    isolation: Isolation,
    worker: Option<Worker>,
    running: FxHashMap<String, Box<dyn Session>>,
}

impl Sessions {
    /// No target is started yet.
    pub fn new(isolation: &Isolation) -> Sessions {
        let worker = if let Isolation::Worker(executable) = isolation { Some(Worker::new(executable)) } else { None };
        Sessions { isolation: isolation.clone(), worker, running: FxHashMap::default() }
    }

    /// Sessions of the same kind that share no process with these.
    pub fn fresh(&self) -> Sessions {
        Sessions::new(&self.isolation)
    }

    /// Compiles and runs each job on a target. The error is [`Stopped`](stop::Stopped) if that is cut short.
    pub fn run(&mut self, target: &dyn Target, jobs: &[Job]) -> anyhow::Result<Vec<Execution>> {
        stop::check()?;
        if let Some(worker) = self.worker.as_mut().filter(|_| target.compiler().is_linked_in) {
            return worker.run(target.name(), jobs);
        }
        if !self.running.contains_key(target.name()) {
            self.running.insert(target.name().into(), target.start()?);
        }
        self.running.get_mut(target.name()).expect("it has just been started").run(jobs)
    }
}
