//! Child processes that may crash or hang, and never outlive Lockstep.

use crate::stop::{self, Stopped};
use crate::{Failure, descendants};
use anyhow::Context;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::fs::{MemfdFlags, memfd_create};
use rustix::process::{Pid, Resource, Rlimit, Signal, kill_process_group, set_parent_process_death_signal, setrlimit};
use rustix::process::{WaitId, WaitIdOptions, waitid};
use std::fs::File;
use std::io::{ErrorKind, Read, Seek, Write};
use std::os::fd::AsFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

/// How much a tool may print before it counts as broken.
const MAX_OUTPUT: usize = 256 << 20;

/// Hangs are measured in CPU time, so that a busy machine raises no alarm. A child is deadlocked if neither it nor its
/// own children have had any for this many ticks.
const IDLE_TICKS: u32 = 240;

/// Its children are first looked for after this many, since that is slow and most waits are over by then.
const FIRST_LOOK: u32 = 8;

/// This catches one that mostly sleeps.
const WALL_LIMIT: Duration = Duration::from_secs(900);

/// How often a child that is waited for is asked for its CPU time.
const TICK: Duration = Duration::from_millis(250);

/// A child that is stopped after it has been silent for this part of its limit, and for this long, may have been hanging.
const OVERDUE_PARTS: u32 = 4;
const MIN_OVERDUE: Duration = Duration::from_secs(5);

/// What a child did, unless the wait for it was stopped. After that it is of no more use.
pub type Answer<T> = Result<Result<T, Failure>, Stopped>;

/// A child that is spoken to through its standard input and output.
pub struct Process {
    child: Child,
    is_ended: bool,
    /// Its standard error.
    errors: File,
    /// Tells the line that explains a crash from the child's other noise.
    pub is_cause: fn(&str) -> bool,
    /// Whether its limits cover its own children, as they must for a driver or a wrapper script.
    pub has_helpers: bool,
}

impl Process {
    /// Starts a child in a process group of its own.
    pub fn spawn(command: &mut Command) -> anyhow::Result<Process> {
        stop::check()?;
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
        rustix::io::ioctl_fionbio(child.stdin.as_ref().expect("standard input is a pipe"), true)?;
        Ok(Process { child, is_ended: false, errors, is_cause: |line| !line.is_empty(), has_helpers: false })
    }

    /// Sends a request, and receives `length` bytes of the answer.
    pub fn exchange(&mut self, request: &[u8], length: usize, cpu_limit: Duration) -> Answer<Vec<u8>> {
        match self.send(request, cpu_limit)? {
            Ok(()) => self.receive(length, cpu_limit),
            Err(failure) => Ok(Err(failure)),
        }
    }

    /// Writes all the bytes, unless the child dies or computes for `cpu_limit` without reading.
    pub fn send(&mut self, mut bytes: &[u8], cpu_limit: Duration) -> Answer<()> {
        while !bytes.is_empty() {
            match self.child.stdin.as_mut().expect("standard input is a pipe").write(bytes) {
                Ok(count) => bytes = &bytes[count..],
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    if let Err(failure) = self.wait(cpu_limit, |child| is_ready(&child.stdin, PollFlags::OUT))? {
                        return Ok(Err(failure));
                    }
                }
                Err(_) => return self.crash(cpu_limit),
            }
        }
        Ok(Ok(()))
    }

    /// Reads exactly `length` bytes, unless the child dies or computes for `cpu_limit` without writing.
    pub fn receive(&mut self, length: usize, cpu_limit: Duration) -> Answer<Vec<u8>> {
        let mut bytes = vec![0; length];
        let mut filled = 0;
        while filled < length {
            match self.read(&mut bytes[filled..], cpu_limit)? {
                Ok(0) => return self.crash(cpu_limit),
                Ok(count) => filled += count,
                Err(failure) => return Ok(Err(failure)),
            }
        }
        Ok(Ok(bytes))
    }

    /// Waits for a child that takes no input. Gives how it ended, and all that it printed.
    pub fn finish(mut self, cpu_limit: Duration) -> anyhow::Result<Result<(ExitStatus, String), Failure>> {
        self.has_helpers = true;
        let mut output = Vec::new();
        let mut buffer = [0; 4096];
        loop {
            match self.read(&mut buffer, cpu_limit)? {
                Ok(0) => break,
                Ok(_) if output.len() > MAX_OUTPUT => {
                    return Ok(Err(Failure::Crash(format!("it printed over {} MiB", MAX_OUTPUT >> 20))));
                }
                Ok(count) => output.extend(&buffer[..count]),
                Err(failure) => return Ok(Err(failure)),
            }
        }
        Ok(match self.wait(cpu_limit, has_ended)? {
            Ok(()) => Ok((self.end()?, String::from_utf8_lossy(&output).into_owned() + &self.errors())),
            Err(failure) => Err(failure),
        })
    }

    fn read(&mut self, buffer: &mut [u8], cpu_limit: Duration) -> Answer<usize> {
        let ready = self.wait(cpu_limit, |child| is_ready(&child.stdout, PollFlags::IN))?;
        Ok(ready.map(|()| self.child.stdout.as_mut().expect("standard output is a pipe").read(buffer).unwrap_or(0)))
    }

    /// Waits for something that `has_come` gives a moment to happen.
    fn wait(&self, cpu_limit: Duration, has_come: impl Fn(&Child) -> bool) -> Answer<()> {
        let started = Instant::now();
        let mut cpu_at_start = None;
        let mut last_tick = started;
        let mut ticks = (0..IDLE_TICKS).cycle();
        let mut last_look = None;
        loop {
            let is_overdue = || started.elapsed() > (cpu_limit / OVERDUE_PARTS).max(MIN_OVERDUE);
            stop::check().inspect_err(|_| _ = is_overdue().then(stop::count_hang))?;
            if has_come(&self.child) {
                return Ok(Ok(()));
            }
            if last_tick.elapsed() < TICK.min(cpu_limit / 2) {
                continue;
            }
            last_tick = Instant::now();
            let cpu = self.cpu_time(self.has_helpers);
            let is_deadlocked = ticks.next() == Some(FIRST_LOOK) && {
                let all = self.cpu_time(true);
                last_look.replace(all) == Some(all)
            };
            let spent = cpu.saturating_sub(*cpu_at_start.get_or_insert(cpu));
            if spent > cpu_limit || is_deadlocked || started.elapsed() > WALL_LIMIT {
                stop::count_hang();
                return Ok(Err(Failure::Timeout));
            }
        }
    }

    /// User and system time, which Linux reports in hundredths of a second. That of ended children follows a process's own.
    fn cpu_time(&self, with_helpers: bool) -> Duration {
        let id = self.child.id();
        let (helpers, fields) = if with_helpers { (descendants::of(id), 11..15) } else { (Vec::new(), 11..13) };
        let all = helpers.into_iter().chain([id.into()]).filter_map(descendants::status);
        Duration::from_millis(10 * all.map(|status| status[fields.clone()].iter().sum::<u64>()).sum::<u64>())
    }

    /// What the child has written to its standard error.
    pub fn errors(&mut self) -> String {
        let mut bytes = Vec::new();
        _ = self.errors.rewind().and_then(|()| self.errors.read_to_end(&mut bytes));
        String::from_utf8_lossy(&bytes).into()
    }

    fn crash<T>(&mut self, cpu_limit: Duration) -> Answer<T> {
        Ok(self.wait(cpu_limit, has_ended)?.and_then(|()| match self.end() {
            Ok(status) => Err(self.explain(status)),
            Err(error) => Err(Failure::Crash(error.to_string())),
        }))
    }

    /// Kills what is left of the child's group. Until the child has been waited for, no other group can have its ID.
    fn end(&mut self) -> std::io::Result<ExitStatus> {
        if !std::mem::replace(&mut self.is_ended, true) {
            _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        }
        self.child.wait()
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
        _ = self.end();
    }
}

fn is_ready(pipe: &Option<impl AsFd>, event: PollFlags) -> bool {
    let tick = Timespec { tv_sec: 0, tv_nsec: 50_000_000 };
    poll(&mut [PollFd::new(pipe.as_ref().expect("it is a pipe"), event)], Some(&tick)).unwrap_or(0) > 0
}

/// A child that has closed its pipes is nearly always about to end.
fn has_ended(child: &Child) -> bool {
    let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    let is_running = matches!(waitid(WaitId::Pid(Pid::from_child(child)), options), Ok(None));
    if is_running {
        std::thread::sleep(Duration::from_millis(1));
    }
    !is_running
}
