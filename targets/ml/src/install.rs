//! The pinned environments, in Lockstep's cache folder.

use crate::compilers::{COMMON_PACKAGES, COMPILERS, Driver, MlCompiler, NEWEST_PYTHON};
use crate::releases::Series;
use crate::{Ml, sysroot};
use anyhow::{Context, ensure};
use itertools::Itertools;
use lockstep_targets::cache::prefix::{self, COMPLETE};
use lockstep_targets::catalog::Entry;
use lockstep_targets::{Component, Installed, Installer, Progress, ToolchainOption, cache, conda};
use rayon::prelude::*;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

pub const PIP_INSTALL: [&str; 7] =
    ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--only-binary", ":all:"];

/// The flag that names a Python.
pub const PYTHON: ToolchainOption = ToolchainOption {
    name: "python",
    value_name: "PATH",
    noun: "Python",
    help: "Test the ML compilers that this Python has, in place of those that `setup` installs",
};

impl Installer for Ml {
    fn option(&self) -> ToolchainOption {
        PYTHON
    }

    fn names(&self) -> &'static [&'static str] {
        &[
            "ml",
            "tf",
            "litert",
            "xla",
            "iree",
            "tf@VERSION",
            "litert@VERSION",
            "litert-converter@VERSION",
            "xla@VERSION",
            "iree@VERSION",
            "ml-aarch64",
            "litert-aarch64",
            "xla-aarch64",
            "iree-aarch64",
            "xla-cuda",
        ]
    }

    fn missing(&self, targets: &[Entry]) -> Vec<&'static str> {
        let lacks = |arch| targets.iter().any(|entry| entry.name.arch() == arch && entry.target.version().is_empty());
        let native = lacks(std::env::consts::ARCH).then_some("ml");
        native.into_iter().chain((lacks(sysroot::ARCH) && can_emulate()).then_some("ml-aarch64")).collect()
    }

    fn install(&self, name: &str, progress: Progress) -> anyhow::Result<Vec<Installed>> {
        if let Some((series, version)) =
            name.split_once('@').and_then(|(series, version)| Some((Series::named(series)?, version)))
        {
            let path = series.install(version, progress)?;
            return Ok(vec![Installed { name: name.into(), path, option: Some(PYTHON.name) }]);
        }
        let installed = |name: String| Ok(Installed { path: install(&name)?, name, option: None });
        // Each is finished even if another fails.
        expand(name).into_par_iter().map(installed).collect::<Vec<_>>().into_iter().collect()
    }

    fn releases(&self, compiler: &str) -> anyhow::Result<Vec<String>> {
        series(compiler)?.all()
    }

    fn component(&self, compiler: &str) -> Option<Component> {
        let converter = find(compiler).ok()?.converter()?;
        Some(Component { role: converter.role, name: converter.pin().0 })
    }

    fn fetch(&self, compiler: &str, release: &str, progress: Progress) -> anyhow::Result<PathBuf> {
        series(compiler)?.borrow(release, progress)
    }
}

fn find(name: &str) -> anyhow::Result<&'static MlCompiler> {
    COMPILERS.into_iter().find(|spec| spec.environment() == name).context("there is no such compiler")
}

fn series(name: &str) -> anyhow::Result<Series> {
    Series::named(name).context("there is no such compiler")
}

/// A folder of packages.
pub(crate) struct Environment {
    folder: PathBuf,
    packages: Vec<&'static str>,
}

impl Environment {
    pub fn native(spec: &MlCompiler) -> anyhow::Result<Environment> {
        Environment::new(&spec.environment(), spec.drivers())
    }

    pub fn emulated(spec: &MlCompiler) -> anyhow::Result<Environment> {
        Environment::new(&format!("{}-{}", spec.compiler.name, sysroot::ARCH), [spec.emulated_runner()].into_iter())
    }

    fn new(name: &str, drivers: impl Iterator<Item = &'static Driver>) -> anyhow::Result<Environment> {
        let packages = drivers.flat_map(|driver| driver.packages).chain(&COMMON_PACKAGES).copied().collect();
        Ok(Environment { folder: cache::root()?.join("ml").join(name), packages })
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

pub(crate) fn sysroot() -> anyhow::Result<Environment> {
    Ok(Environment { folder: cache::root()?.join("ml").join(sysroot::ARCH), packages: sysroot::PACKAGES.into() })
}

/// The environments that a name stands for: `tf`, `litert-aarch64`, `ml`, `ml-aarch64` and so on.
fn expand(name: &str) -> Vec<String> {
    let native = COMPILERS.iter().map(|spec| (if spec.needs_gpu() { "" } else { "ml" }, spec.environment()));
    let emulated = COMPILERS.iter().filter(|spec| spec.variants.iter().any(|(arch, _)| *arch == sysroot::ARCH));
    let emulated = emulated.map(|spec| ("ml-aarch64", format!("{}-{}", spec.compiler.name, sysroot::ARCH)));
    native.chain(emulated).filter(|(group, own)| name == *group || name == own).map(|(_, own)| own).collect()
}

/// Whether this machine has what it takes to build the emulated environments and to run them, and needs them.
fn can_emulate() -> bool {
    std::env::consts::ARCH != sysroot::ARCH && which::which("apt-get").is_ok() && sysroot::python(Path::new("")).is_ok()
}

/// Installs one of the environments that [`expand`] names, unless it is there, and gives its folder.
fn install(name: &str) -> anyhow::Result<PathBuf> {
    let emulated = name.strip_suffix(&format!("-{}", sysroot::ARCH));
    let spec = find(emulated.unwrap_or(name))?;
    let native = Environment::native(spec)?.install(|folder, packages| {
        run(Command::new(base_python(spec.oldest_python)?).args(["-m", "venv"]).arg(folder))?;
        // Python compiles the few files that it imports when it first does.
        run(Command::new(folder.join("bin/python")).args(PIP_INSTALL).arg("--no-compile").args(packages))
    })?;
    if emulated.is_none() {
        return Ok(native);
    }
    let root = sysroot()?.install(sysroot::build)?;
    Environment::emulated(spec)?.install(|folder, packages| {
        let mut pip = Command::new(native.join("bin/python"));
        run(pip.args(PIP_INSTALL).args(sysroot::wheel_options(&root)?).arg("--target").arg(folder).args(packages))
    })
}

/// A Python of this minor version or a later one: the machine's own, or else conda-forge's.
pub fn base_python(oldest: u8) -> anyhow::Result<PathBuf> {
    // A version manager has a stub on the PATH even for a Python that it has not made active, so each is asked.
    let test = format!("import ensurepip, sys; sys.exit(not {oldest} <= sys.version_info.minor <= {NEWEST_PYTHON})");
    let fits = |name: &String| run(Command::new(name).args(["-I", "-c", &test])).is_ok();
    let mut names = (oldest..=NEWEST_PYTHON).map(|minor| format!("python3.{minor}")).chain(["python3".into()]);
    if let Some(name) = names.find(fits) {
        return Ok(name.into());
    }
    let folder = cache::root()?.join("ml").join(format!("python-3.{NEWEST_PYTHON}"));
    let package = &*format!("python=3.{NEWEST_PYTHON}");
    prefix::install(&folder, &[package], || folder.join(COMPLETE).exists(), || conda::create(&folder, &[package]))
        .with_context(|| {
            format!(
                "the PATH has no Python from 3.{oldest} to 3.{NEWEST_PYTHON} with venv. Install one, or pass a Python that has the compiler as --python"
            )
        })?;
    Ok(folder.join("bin/python"))
}

pub(crate) fn run(command: &mut Command) -> anyhow::Result<()> {
    let name = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {name}"))?;
    let said = [output.stdout, output.stderr].concat();
    ensure!(output.status.success(), "{name} failed:\n{}", String::from_utf8_lossy(&said).trim());
    Ok(())
}
