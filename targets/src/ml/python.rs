//! Finds the Python that runs a driver, without importing any compiler.

use super::install::{self, Environment};
use super::kit::{Driver, Kit};
use super::sysroot;
use crate::process::Process;
use anyhow::{Context, anyhow, ensure};
use rustc_hash::FxHashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;
use std::time::Duration;

/// Nothing may look for a cloud's metadata, and only errors are worth printing.
pub const VARIABLES: [(&str, &str); 5] = [
    ("JAX_PLATFORMS", "cpu"),
    ("TPU_SKIP_MDS_QUERY", "1"),
    ("NO_GCE_CHECK", "true"),
    ("TF_CPP_MIN_LOG_LEVEL", "2"),
    ("OPENBLAS_NUM_THREADS", "1"),
];

/// A driver, and the Python to run it in.
pub struct Stage {
    pub driver: &'static Driver,
    pub version: String,
    /// The command line that starts Python.
    pub words: Vec<OsString>,
    pub variables: Vec<(&'static str, String)>,
    pub is_emulated: bool,
    /// The user's own build may need the user's environment. A pinned one must not depend on it.
    is_users: bool,
}

impl Stage {
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        if !self.is_users {
            command.env_clear().envs(std::env::var_os("TMPDIR").map(|folder| ("TMPDIR", folder)));
        }
        command.args(&self.words[1..]).envs(VARIABLES).envs(self.variables.clone());
        command
    }
}

pub struct Pythons {
    users: Option<PathBuf>,
    /// What the user's Python has said of each module.
    versions: Mutex<FxHashMap<&'static str, Result<String, String>>>,
}

impl Pythons {
    pub fn new(users: Option<PathBuf>) -> Pythons {
        // An environment's folder stands for its Python.
        let users = users.map(|path| if path.is_dir() { path.join("bin/python") } else { path });
        Pythons { users, versions: Mutex::default() }
    }

    pub fn native(&self, kit: &'static Kit, driver: &'static Driver) -> anyhow::Result<Stage> {
        let stage = |python: &Path, version, is_users| Stage {
            driver,
            version,
            words: vec![python.into()],
            variables: Vec::new(),
            is_emulated: false,
            is_users,
        };
        let pinned = || {
            let folder = Environment::native(kit)?.installed();
            let folder = folder.context("it is not installed; run `lockstep setup ml`, or pass your own --python")?;
            Ok(stage(&folder.join("bin/python"), driver.pin().1.into(), false))
        };
        let Some(python) = &self.users else { return pinned() };
        let mut versions = self.versions.lock().expect("no thread panics while it holds the lock");
        match versions.entry(driver.module).or_insert_with(|| version(python, driver).map_err(|it| format!("{it:#}"))) {
            Ok(version) => Ok(stage(python, version.clone(), true)),
            // A build of LiteRT's runtime seldom comes with the converter.
            Err(lack) if driver.role == "converter" => pinned().map_err(|_: anyhow::Error| anyhow!("{lack}")),
            Err(lack) => Err(anyhow!("{lack}")),
        }
    }

    /// The kit's runner under qemu.
    pub fn emulated(&self, kit: &'static Kit, arch: &str) -> anyhow::Result<Stage> {
        ensure!(arch == sysroot::ARCH, "it needs an {arch} machine");
        ensure!(self.users.is_none(), "the build of --python cannot run under emulation");
        let missing = "it is not installed; run `lockstep setup ml-aarch64`";
        let words = sysroot::python(&install::sysroot()?.installed().context(missing)?)?;
        let packages = Environment::emulated(kit)?.installed().context(missing)?;
        let variables = vec![("PYTHONPATH", packages.display().to_string())];
        let (driver, version) = (kit.runner, kit.runner.pin().1.into());
        Ok(Stage { driver, version, words, variables, is_emulated: true, is_users: false })
    }
}

fn version(python: &Path, driver: &Driver) -> anyhow::Result<String> {
    let mut command = Command::new(python);
    command.args(["-c", include_str!("python/versions.py"), driver.module, driver.pin().0]).args(driver.aliases);
    let (status, output) = Process::spawn(command.envs(VARIABLES))?.finish(Duration::from_secs(10))??;
    let version = output.lines().find_map(|line| line.strip_prefix("version ")).filter(|_| status.success());
    Ok(version.with_context(|| format!("{} has no module {}", python.display(), driver.module))?.into())
}
