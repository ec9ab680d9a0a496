//! The pinned environments, in Lockstep's cache folder.

use super::kit::{COMMON_PACKAGES, Driver, KITS, Kit};
use super::sysroot;
use crate::go::install::cache;
use crate::go::install::prefix::{self, COMPLETE};
use anyhow::{Context, ensure};
use itertools::Itertools;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

const PIP_INSTALL: [&str; 7] =
    ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--only-binary", ":all:"];

/// A folder of packages.
pub(super) struct Environment {
    folder: PathBuf,
    packages: Vec<&'static str>,
}

impl Environment {
    pub fn native(kit: &Kit) -> anyhow::Result<Environment> {
        Environment::new(kit.compiler.name, kit.drivers())
    }

    pub fn emulated(kit: &Kit) -> anyhow::Result<Environment> {
        Environment::new(&format!("{}-{}", kit.compiler.name, sysroot::ARCH), [kit.runner].into_iter())
    }

    fn new(name: &str, drivers: impl Iterator<Item = &'static Driver>) -> anyhow::Result<Environment> {
        let packages = drivers.flat_map(|driver| driver.packages).chain(&COMMON_PACKAGES).copied().collect();
        Ok(Environment { folder: cache()?.join("ml").join(name), packages })
    }

    pub fn installed(&self) -> Option<PathBuf> {
        let listed = fs::read_to_string(self.folder.join(COMPLETE)).ok()?;
        listed.lines().eq(self.packages.iter().copied()).then(|| self.folder.clone())
    }

    fn install(self, fill: impl FnOnce(&Path, &[&str]) -> anyhow::Result<()>) -> anyhow::Result<PathBuf> {
        let announce_and_fill = || {
            _ = writeln!(
                std::io::stderr(),
                "Installing {} in {}",
                self.packages.iter().format(" "),
                self.folder.display()
            );
            fill(&self.folder, &self.packages)
        };
        prefix::install(&self.folder, &self.packages, || self.installed().is_some(), announce_and_fill)?;
        Ok(self.folder)
    }
}

pub(super) fn sysroot() -> anyhow::Result<Environment> {
    Ok(Environment { folder: cache()?.join("ml").join(sysroot::ARCH), packages: sysroot::PACKAGES.into() })
}

/// The environments that a name stands for: `tf`, `litert-aarch64`, `ml`, `ml-aarch64` and so on.
pub fn expand(name: &str) -> Vec<String> {
    let native = KITS.iter().map(|kit| ("ml", kit.compiler.name.to_owned()));
    let emulated = KITS.iter().filter(|kit| kit.variants.iter().any(|(arch, _)| *arch == sysroot::ARCH));
    let emulated = emulated.map(|kit| ("ml-aarch64", format!("{}-{}", kit.compiler.name, sysroot::ARCH)));
    native.chain(emulated).filter(|(group, own)| name == *group || name == own).map(|(_, own)| own).collect()
}

/// Whether this machine has what it takes to build the emulated environments and to run them, and needs them.
pub fn can_emulate() -> bool {
    std::env::consts::ARCH != sysroot::ARCH && which::which("apt-get").is_ok() && sysroot::python(Path::new("")).is_ok()
}

/// Installs one of the environments that [`expand`] names, unless it is there, and gives its folder.
pub fn install(name: &str) -> anyhow::Result<PathBuf> {
    let (compiler, arch) = name.split_once('-').unwrap_or((name, ""));
    let kit = KITS.iter().find(|kit| kit.compiler.name == compiler).context("there is no such compiler")?;
    let native = Environment::native(kit)?.install(|folder, packages| {
        run(Command::new(base_python()?).args(["-m", "venv"]).arg(folder))?;
        // Python compiles the few files that it imports when it first does.
        run(Command::new(folder.join("bin/python")).args(PIP_INSTALL).arg("--no-compile").args(packages))
    })?;
    if arch.is_empty() {
        return Ok(native);
    }
    let root = sysroot()?.install(sysroot::build)?;
    Environment::emulated(kit)?.install(|folder, packages| {
        let mut pip = Command::new(native.join("bin/python"));
        run(pip.args(PIP_INSTALL).args(sysroot::wheel_options(&root)?).arg("--target").arg(folder).args(packages))
    })
}

/// A Python for which all the pinned packages are built.
fn base_python() -> anyhow::Result<&'static str> {
    let test = "import ensurepip, sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))";
    let fits = |name: &&str| run(Command::new(name).args(["-I", "-c", test])).is_ok();
    ["python3.11", "python3", "python3.12", "python3.13"].into_iter().find(fits).context(
        "the ML compilers need Python 3.11 to 3.13, with venv, on the PATH. Install it, or pass a Python that has them as --python",
    )
}

pub(super) fn run(command: &mut Command) -> anyhow::Result<()> {
    let name = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {name}"))?;
    let said = [output.stdout, output.stderr].concat();
    ensure!(output.status.success(), "{name} failed:\n{}", String::from_utf8_lossy(&said).trim());
    Ok(())
}
