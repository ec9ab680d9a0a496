//! Child processes that may crash or hang, and never outlive Lockstep.

use crate::Failure;
use anyhow::Context;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{MemfdFlags, memfd_create};
use rustix::process::{Pid, Resource, Rlimit, Signal, kill_process_group, set_parent_process_death_signal, setrlimit};
use std::fs::File;
use std::io::{Read, Seek, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

/// Hangs are measured in CPU time, so that a busy machine raises no alarm. This catches a child that sleeps instead.
const WALL_LIMIT: Duration = Duration::from_secs(900);

/// A child that is spoken to through its standard input and output.
pub struct Process {
    child: Child,
    /// Its standard error.
    errors: File,
    /// Tells the line that explains a crash from the child's other noise.
    pub is_cause: fn(&str) -> bool,
}

impl Process {
    pub fn spawn(command: &mut Command) -> anyhow::Result<Process> {
        // In a group of its own, the child does not get the terminal's Ctrl-C, which would look like a crash.
        command.process_group(0);
        let errors = File::from(memfd_create("lockstep-errors", MemfdFlags::CLOEXEC)?);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(errors.try_clone()?);
        // SAFETY: both calls are plain system calls, which may be made between fork and exec.
        unsafe {
            command.pre_exec(|| {
                setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
                Ok(set_parent_process_death_signal(Some(Signal::KILL))?)
            });
        }
        let child = command.spawn().with_context(|| format!("cannot start {}", command.get_program().display()))?;
        Ok(Process { child, errors, is_cause: |line| !line.is_empty() })
    }

    pub fn send(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        let input = self.child.stdin.as_mut().expect("standard input is a pipe");
        input.write_all(bytes).map_err(|_| self.crash())
    }

    /// Reads exactly `length` bytes, unless the child dies or computes for `cpu_limit` without writing.
    pub fn receive(&mut self, length: usize, cpu_limit: Duration) -> Result<Vec<u8>, Failure> {
        let (mut bytes, mut filled) = (vec![0; length], 0);
        while filled < length {
            match self.read(&mut bytes[filled..], cpu_limit)? {
                0 => return Err(self.crash()),
                count => filled += count,
            }
        }
        Ok(bytes)
    }

    /// Waits for a child that takes no input. Gives how it ended, and all that it printed.
    pub fn finish(mut self, cpu_limit: Duration) -> anyhow::Result<Result<(ExitStatus, String), Failure>> {
        let (mut output, mut buffer) = (Vec::new(), [0; 4096]);
        loop {
            match self.read(&mut buffer, cpu_limit) {
                Ok(0) => {
                    return Ok(Ok((
                        self.child.wait()?,
                        String::from_utf8_lossy(&output).into_owned() + &self.errors(),
                    )));
                }
                Ok(count) => output.extend(&buffer[..count]),
                Err(failure) => return Ok(Err(failure)),
            }
        }
    }

    fn read(&mut self, buffer: &mut [u8], cpu_limit: Duration) -> Result<usize, Failure> {
        let (id, output) = (self.child.id(), self.child.stdout.as_mut().expect("standard output is a pipe"));
        let (started, mut cpu_at_start) = (Instant::now(), None);
        let tick = Timespec { tv_sec: 0, tv_nsec: 200_000_000 };
        while poll(&mut [PollFd::new(output, PollFlags::IN)], Some(&tick)).unwrap_or(0) == 0 {
            let cpu = cpu_time(id).unwrap_or_default();
            if cpu.saturating_sub(*cpu_at_start.get_or_insert(cpu)) > cpu_limit || started.elapsed() > WALL_LIMIT {
                return Err(Failure::Timeout);
            }
        }
        Ok(output.read(buffer).unwrap_or(0))
    }

    /// What the child has written to its standard error.
    pub fn errors(&mut self) -> String {
        let mut bytes = Vec::new();
        _ = self.errors.rewind().and_then(|()| self.errors.read_to_end(&mut bytes));
        String::from_utf8_lossy(&bytes).into()
    }

    fn crash(&mut self) -> Failure {
        match self.child.wait() {
            Ok(status) => self.explain(status),
            Err(error) => Failure::Crash(error.to_string()),
        }
    }

    /// Why the child, or a process that shares its standard error, ended in this way.
    pub fn explain(&mut self, status: ExitStatus) -> Failure {
        let ending = match status.signal() {
            Some(signal) => format!("killed by signal {signal}"),
            None => format!("ended early, with {status}"),
        };
        let errors = self.errors();
        match errors.lines().find(|line| (self.is_cause)(line) && !line.starts_with("qemu: uncaught target signal")) {
            // qemu's own failed assertions and gaps say nothing about the program that it was running.
            Some(line) if ["qemu", "**", "ERROR:"].iter().any(|start| line.starts_with(start)) => {
                Failure::Unsupported(format!("the emulator failed: {line}"))
            }
            Some(line) => Failure::Crash(format!("{ending}: {line}")),
            None => Failure::Crash(ending),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
            _ = self.child.wait();
        }
    }
}

/// User and system time, which Linux reports in hundredths of a second.
fn cpu_time(id: u32) -> Option<Duration> {
    let status = std::fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
    let ticks: Option<u64> =
        status.rsplit_once(')')?.1.split_whitespace().skip(11).take(2).map(|n| n.parse::<u64>().ok()).sum();
    Some(Duration::from_millis(10 * ticks?))
}
