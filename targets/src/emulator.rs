//! Runs a static Linux executable, natively or under qemu-user.

use anyhow::Context;
use std::path::{Path, PathBuf};
use std::process::Command;

/// How executables of one architecture are started on this machine.
#[derive(Clone, Debug)]
pub enum Launcher {
    Native,
    Emulated { qemu: PathBuf, cpu: Option<&'static str> },
}

impl Launcher {
    /// Finds `qemu-<arch>`.
    pub fn emulated(arch: &str, cpu: Option<&'static str>) -> anyhow::Result<Launcher> {
        let qemu = which::which(format!("qemu-{arch}")).or_else(|_| which::which(format!("qemu-{arch}-static"))).ok();
        let qemu = qemu.with_context(|| format!("qemu-{arch} is not on the PATH; install your distribution's qemu-user package"))?;
        Ok(Launcher::Emulated { qemu, cpu })
    }

    /// The environment is empty, so that neither `QEMU_*` nor a runtime's settings can change a result.
    pub fn command(&self, executable: &Path) -> Command {
        let mut command = match self {
            Launcher::Native => Command::new(executable),
            Launcher::Emulated { qemu, cpu } => {
                let mut command = Command::new(qemu);
                command.args(cpu.iter().flat_map(|cpu| ["-cpu", cpu])).arg(executable);
                command
            }
        };
        command.env_clear();
        command
    }
}
