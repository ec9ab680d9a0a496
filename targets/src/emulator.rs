//! Runs a static Linux executable, natively or under qemu-user.

use anyhow::Context;
use std::path::{Path, PathBuf};
use std::process::Command;

/// How executables of one architecture are started on this machine.
#[derive(Clone, Debug)]
pub enum Launcher {
    Native,
    Emulated {
        qemu: PathBuf,
        cpu: Option<&'static str>,
    },
    /// WebAssembly, in this `lockstep` executable.
    Wasi(PathBuf),
}

impl Launcher {
    /// Finds `qemu-<arch>`.
    pub fn emulated(arch: &str, cpu: Option<&'static str>) -> anyhow::Result<Launcher> {
        let qemu = which::which(format!("qemu-{arch}")).or_else(|_| which::which(format!("qemu-{arch}-static"))).ok();
        let qemu = qemu.with_context(|| {
            format!("qemu-{arch} is not on the PATH; install your distribution's qemu-user package")
        })?;
        Ok(Launcher::Emulated { qemu, cpu })
    }

    /// The environment is empty, so that neither `QEMU_*` nor a runtime's settings can change a result.
    pub fn command(&self, executable: &Path) -> Command {
        let (program, arguments): (&Path, &[&str]) = match self {
            Launcher::Native => (executable, &[]),
            Launcher::Emulated { qemu, cpu: None } => (qemu, &[]),
            Launcher::Emulated { qemu, cpu: Some(cpu) } => (qemu, &["-cpu", cpu]),
            Launcher::Wasi(lockstep) => (lockstep, &["wasi"]),
        };
        let mut command = Command::new(program);
        command.args(arguments).args((program != executable).then_some(executable));
        command.env_clear();
        command
    }
}
