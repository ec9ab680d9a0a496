//! Other releases of the ML compilers than the pinned ones, each in an environment of its own.

use crate::compilers::{COMPILERS, Driver, MlCompiler, NEWEST_PYTHON, OLDEST_PYTHON};
use crate::install::{PIP_INSTALL, base_python, run};
use anyhow::{Context, ensure};
use itertools::Itertools;
use lockstep_targets::cache::prefix::{self, COMPLETE};
use lockstep_targets::{Progress, cache, is_release, version_numbers};
use std::path::{Path, PathBuf};
use std::process::Command;

/// How many of the releases that were only [borrowed](borrow) are kept. One takes up to 2 GB.
const BORROWED: usize = 3;

/// The releases of a compiler, or those of its converter.
pub struct Series {
    name: String,
    spec: &'static MlCompiler,
    /// The driver of the package that changes from one release to the next.
    driver: &'static Driver,
    /// The oldest release that the driver works with.
    oldest: &'static str,
    /// What each release is installed with. A runtime needs nothing, since the pinned converter serves any Python.
    beside: &'static [&'static str],
}

impl Series {
    pub fn named(name: &str) -> Option<Series> {
        let series = |spec: &'static MlCompiler| {
            let own = Series { name: spec.environment(), spec, driver: spec.runner, oldest: spec.oldest, beside: &[] };
            let converter = spec.converter().map(|driver| Series {
                name: driver.pin().0.into(),
                spec,
                driver,
                oldest: "0",
                beside: spec.runner.packages,
            });
            [own].into_iter().chain(converter)
        };
        COMPILERS.into_iter().flat_map(series).find(|series| series.name == name)
    }

    /// The releases that have wheels for the machine's Python or for the newest, oldest first.
    pub fn all(&self) -> anyhow::Result<Vec<String>> {
        let (name, _) = self.driver.pin();
        let mut releases = Vec::new();
        let newest = format!("3.{NEWEST_PYTHON}");
        for python in [&[][..], &["--python-version", &newest, "--only-binary", ":all:"]] {
            let output = Command::new(base_python(OLDEST_PYTHON)?)
                .args(["-m", "pip", "index", "versions", name])
                .args(python)
                .output()?;
            let text = String::from_utf8_lossy(&output.stdout);
            let listed = text
                .lines()
                .filter_map(|line| line.strip_prefix("Available versions: "))
                .flat_map(|line| line.split(", "));
            releases.extend(listed.map(String::from));
        }
        releases.retain(|release| is_release(release) && version_numbers(release) >= version_numbers(self.oldest));
        ensure!(!releases.is_empty(), "pip finds no release of {name}; name the releases to try");
        Ok(releases.into_iter().unique().sorted_by_key(|release| version_numbers(release)).collect())
    }

    /// Installs a release unless it is there, and gives its Python.
    pub fn install(&self, version: &str, progress: Progress) -> anyhow::Result<PathBuf> {
        self.install_at(version, &self.kept(version)?, progress)
    }

    /// The same for a release that is wanted only for a while. Only the last few of those stay.
    pub fn borrow(&self, version: &str, progress: Progress) -> anyhow::Result<PathBuf> {
        if self.kept(version)?.join(COMPLETE).exists() {
            return self.install(version, progress);
        }
        let lease =
            cache::take(&cache::root()?.join("ml-borrowed"), &format!("{}-{version}", self.name), BORROWED - 1)?;
        self.install_at(version, &lease.path.join("prefix"), progress)
    }

    fn kept(&self, version: &str) -> anyhow::Result<PathBuf> {
        ensure!(is_release(version), "`{version}` is not a version, such as {}", self.driver.pin().1);
        Ok(cache::root()?.join("ml").join(format!("{}-{version}", self.name)))
    }

    fn install_at(&self, version: &str, folder: &Path, progress: Progress) -> anyhow::Result<PathBuf> {
        // Packages that are pinned to one version are released together.
        let pins =
            self.spec.drivers().flat_map(|driver| driver.packages).filter_map(|package| package.split_once("=="));
        let own = pins
            .filter(|(_, pinned)| *pinned == self.driver.pin().1)
            .map(|(name, _)| format!("{name}=={version}"))
            .collect_vec();
        let packages =
            own.iter().map(String::as_str).chain(self.beside.iter().copied()).chain(["ml-dtypes"]).collect_vec();
        let python = folder.join("bin/python");
        let fill = |base: &Path| {
            run(Command::new(base).args(["-m", "venv", "--clear"]).arg(folder))?;
            run(Command::new(&python).args(PIP_INSTALL).arg("--no-compile").args(&packages))
        };
        prefix::install(
            folder,
            &packages,
            || folder.join(COMPLETE).exists(),
            || {
                progress(&format!("installing {}", own.join(" ")));
                fill(&base_python(OLDEST_PYTHON)?)
                    .or_else(|error| fill(&base_python(NEWEST_PYTHON).with_context(|| format!("{error:#}"))?))
            },
        )?;
        Ok(python)
    }
}
