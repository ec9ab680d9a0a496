//! A second copy of Lockstep that hosts the compilers that are linked in. Messages are a length and then postcard.

use crate::guard::{Together, split_on_failure};
use crate::process::Process;
use crate::{Execution, Isolation, Job, Sessions, catalog, meter, wire};
use anyhow::Context;
use lockstep_ir::{Program, Table};
use serde::{Deserialize, Serialize};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

const LENGTH_SIZE: usize = 8;

/// Small enough that a hang is found quickly, large enough to share a module's costs.
const JOBS_PER_REQUEST: usize = 64;

const CPU_LIMIT: Duration = Duration::from_secs(5);

#[derive(Serialize, Deserialize)]
struct Response {
    executions: Result<Vec<Execution>, String>,
    under_test: Duration,
    overhead: Duration,
}

pub(crate) struct Worker {
    executable: PathBuf,
    process: Option<Process>,
}

impl Worker {
    pub fn new(executable: &Path) -> Worker {
        Worker { executable: executable.into(), process: None }
    }

    pub fn run(&mut self, target: &str, jobs: &[Job]) -> anyhow::Result<Vec<Execution>> {
        let mut executions = Vec::with_capacity(jobs.len());
        for jobs in jobs.chunks(JOBS_PER_REQUEST) {
            executions.extend(split_on_failure(jobs, &mut |jobs| self.request(target, jobs))?);
        }
        Ok(executions)
    }

    fn request(&mut self, target: &str, jobs: &[Job]) -> anyhow::Result<Together> {
        let mut process = match self.process.take() {
            Some(process) => process,
            None => Process::spawn(Command::new(&self.executable).arg("worker"))?,
        };
        let response = process.send(&frame(&(target, jobs))?).and_then(|()| {
            let length = wire::read_number(&process.receive(LENGTH_SIZE, CPU_LIMIT)?);
            process.receive(length as usize, CPU_LIMIT)
        });
        let Ok(response) = response else { return Ok(response.map(|_| Vec::new())) };
        self.process = Some(process);
        let Response { executions, under_test, overhead } = postcard::from_bytes(&response)?;
        meter::UNDER_TEST.add(under_test);
        meter::OVERHEAD.add(overhead);
        executions.map(Ok).map_err(anyhow::Error::msg)
    }
}

fn frame(message: &impl Serialize) -> postcard::Result<Vec<u8>> {
    let mut bytes = postcard::to_extend(message, vec![0; LENGTH_SIZE])?;
    let length = (bytes.len() - LENGTH_SIZE) as u64;
    bytes[..LENGTH_SIZE].copy_from_slice(&length.to_le_bytes());
    Ok(bytes)
}

/// Answers requests on standard input until it is closed.
pub fn serve() -> anyhow::Result<()> {
    let (targets, mut sessions) = (catalog::all(&Default::default()), Sessions::new(&Isolation::None));
    let (mut input, mut output, mut length) = (std::io::stdin().lock(), std::io::stdout().lock(), [0; LENGTH_SIZE]);
    let mut reported = Duration::ZERO;
    while input.read_exact(&mut length).is_ok() {
        let mut request = Vec::new();
        input.by_ref().take(u64::from_le_bytes(length)).read_to_end(&mut request)?;
        let (name, jobs): (&str, Vec<(Program, Table, usize)>) = postcard::from_bytes(&request)?;
        let jobs: Vec<_> = jobs.iter().map(|(program, inputs, mode)| Job { program, inputs, mode: *mode }).collect();
        let entry = targets.iter().find(|entry| entry.target.name() == name).context("no such target")?;
        let executions = sessions.run(&*entry.target, &jobs).map_err(|error| format!("{error:#}"));
        let (under_test, before) = (meter::UNDER_TEST.take(), std::mem::replace(&mut reported, meter::own_time()));
        let overhead = (reported - before).saturating_sub(under_test);
        output.write_all(&frame(&Response { executions, under_test, overhead })?)?;
        output.flush()?;
    }
    Ok(())
}
