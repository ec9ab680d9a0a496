//! Runs a static Linux executable, natively or under qemu-user.

use crate::errata::Erratum;
use crate::process::Process;
use crate::{Failure, version_numbers};
use anyhow::Context;
use itertools::Itertools;
use lockstep_ir::Program;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

/// How executables of one architecture are started on this machine.
#[derive(Clone, Debug)]
pub enum Launcher {
    /// As they are.
    Native,
    /// Under qemu-user.
    Emulated {
        /// The emulator.
        qemu: PathBuf,
        /// The processor to ask it for.
        cpu: Option<&'static str>,
    },
    /// By a [service](crate::catalog::Settings::services) of another back end.
    Hosted {
        /// The executable that has it.
        host: PathBuf,
        /// Its name.
        service: &'static str,
    },
}

impl Launcher {
    /// Finds the newest `qemu-<arch>` or `qemu-<arch>-static` on the PATH.
    pub fn emulated(arch: &str, cpu: Option<&'static str>) -> anyhow::Result<Launcher> {
        let names = [format!("qemu-{arch}"), format!("qemu-{arch}-static")];
        let found = names.iter().flat_map(which::which_all).flatten().unique_by(|path| path.canonicalize().ok());
        // One that does not tell its version may be the user's own wrapper, so it is not passed over.
        let qemu = match &found.collect_vec()[..] {
            [only] => Some(only.clone()),
            all => all.iter().min_by_key(|qemu| version(qemu).map(Reverse)).cloned(),
        };
        let qemu = qemu.with_context(|| {
            format!("qemu-{arch} is not on the PATH; install your distribution's qemu-user package")
        })?;
        Ok(Launcher::Emulated { qemu, cpu })
    }

    /// The qemu that it uses.
    pub fn emulator(&self) -> Option<&Path> {
        if let Launcher::Emulated { qemu, .. } = self { Some(qemu) } else { None }
    }

    /// Whether it is a qemu from before this major release.
    pub fn is_older_than(&self, major: u64) -> bool {
        major > 0 && self.emulator().and_then(version).is_some_and(|it| it[0] < major)
    }

    /// Refuses a program that may have one of these instructions, if this emulator gets it wrong.
    pub fn admit<'a>(&self, program: &Program, errata: impl IntoIterator<Item = &'a Erratum>) -> Result<(), Failure> {
        for &Erratum { instruction, fixed_in, may_be_in } in errata {
            if program.functions.iter().any(may_be_in) && self.is_older_than(fixed_in) {
                let reason = format!("this qemu gets `{instruction}` wrong; use qemu {fixed_in} or later");
                return Err(Failure::Unsupported(reason));
            }
        }
        Ok(())
    }

    /// The environment is empty, so that neither `QEMU_*` nor a runtime's settings can change a result.
    pub fn command(&self, executable: &Path) -> Command {
        let (program, arguments): (&Path, &[&str]) = match self {
            Launcher::Native => (executable, &[]),
            Launcher::Emulated { qemu, cpu: None } => (qemu, &[]),
            Launcher::Emulated { qemu, cpu: Some(cpu) } => (qemu, &["-cpu", cpu]),
            Launcher::Hosted { host, service } => (host, &[service]),
        };
        let mut command = Command::new(program);
        command.args(arguments).args((program != executable).then_some(executable));
        command.env_clear();
        command
    }
}

/// The question may be stopped, so only an answer is kept.
fn version(qemu: &Path) -> Option<Vec<u64>> {
    static ANSWERS: Mutex<BTreeMap<PathBuf, Vec<u64>>> = Mutex::new(BTreeMap::new());
    let mut answers = ANSWERS.lock().expect("no thread panics while it holds the lock");
    if !answers.contains_key(qemu) {
        let (_, banner) =
            Process::spawn(Command::new(qemu).arg("--version")).ok()?.finish(Duration::from_secs(5)).ok()?.ok()?;
        let numbers = version_numbers(banner.split_once("version ")?.1.split(' ').next()?);
        answers.insert(qemu.into(), Some(numbers).filter(|it| !it.is_empty())?);
    }
    answers.get(qemu).cloned()
}
