//! Go releases from conda-forge, in Lockstep's cache folder.

pub mod prefix;

use super::toolchain::{OLDEST_MINOR, release_numbers};
use anyhow::{Context, bail, ensure};
use itertools::Itertools;
use prefix::COMPLETE;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// The release that Lockstep is tested with.
pub const PINNED: &str = "1.26.3";

/// Some releases were only built without cgo, which Lockstep does not use.
const PACKAGES: [&str; 2] = ["go", "go-nocgo"];

/// How many of the releases that were only [borrowed](borrow) are kept.
const BORROWED: usize = 8;

/// `$LOCKSTEP_CACHE`, or else `lockstep` in the user's cache folder.
pub fn cache() -> anyhow::Result<PathBuf> {
    let folder =
        std::env::var_os("LOCKSTEP_CACHE").map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("lockstep")));
    Ok(std::path::absolute(folder.context("there is no cache folder; set LOCKSTEP_CACHE")?)?)
}

/// The GOROOT of the newest release that has been installed.
pub fn newest() -> Option<PathBuf> {
    let installed =
        fs::read_dir(cache().ok()?.join("go")).ok()?.flatten().filter(|entry| entry.path().join(COMPLETE).exists());
    Some(installed.max_by_key(|entry| release_numbers(&entry.file_name().to_string_lossy()))?.path().join("go"))
}

/// Whether this is a version, such as `1.26.3`.
pub fn is_version(text: &str) -> bool {
    text.split('.').all(|part| part.parse::<u32>().is_ok()) && text.contains('.')
}

fn installer() -> anyhow::Result<PathBuf> {
    ["micromamba", "mamba", "conda"].into_iter().find_map(|name| which::which(name).ok()).context(
        "installing Go needs micromamba, mamba or conda on the PATH. Install one of them, or unpack a release from \
         https://go.dev/dl and pass its folder as --goroot",
    )
}

/// The releases that can be installed and tested, oldest first.
pub fn releases() -> anyhow::Result<Vec<String>> {
    let (installer, mut releases) = (installer()?, Vec::new());
    for package in PACKAGES {
        let mut command = Command::new(&installer);
        let output =
            command.args(["search", "--json", "--override-channels", "--channel", "conda-forge", package]).output()?;
        let found: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
        // The first form is conda's, and the second that of the others.
        let packages = found[package].as_array().or(found["result"]["pkgs"].as_array());
        releases.extend(packages.into_iter().flatten().filter_map(|it| Some(it["version"].as_str()?.to_owned())));
    }
    releases.retain(|version| is_version(version) && release_numbers(version) >= vec![1, OLDEST_MINOR]);
    ensure!(!releases.is_empty(), "{} finds no Go release; name the releases to try", installer.display());
    Ok(releases.into_iter().unique().sorted_by_key(|version| release_numbers(version)).collect())
}

/// The GOROOT of a release that is wanted only for a while. Unless it is installed already, it goes where only the last
/// few stay.
pub fn borrow(version: &str) -> anyhow::Result<PathBuf> {
    ensure!(is_version(version), "`{version}` is not a Go version, such as {PINNED}");
    if cache()?.join("go").join(version).join(COMPLETE).exists() {
        return install(version);
    }
    install_at(version, super::shelf::take(&cache()?.join("go-borrowed"), version, BORROWED - 1)?.path.join("prefix"))
}

/// Installs a release unless it is there, and gives its GOROOT.
pub fn install(version: &str) -> anyhow::Result<PathBuf> {
    ensure!(is_version(version), "`{version}` is not a Go version, such as {PINNED}");
    install_at(version, cache()?.join("go").join(version))
}

fn install_at(version: &str, folder: PathBuf) -> anyhow::Result<PathBuf> {
    let is_installed = || folder.join(COMPLETE).exists();
    prefix::install(&folder, &[&format!("go={version}")], is_installed, || download(version, &folder))?;
    Ok(folder.join("go"))
}

fn download(version: &str, prefix: &Path) -> anyhow::Result<()> {
    let installer = installer()?;
    let mut complaints = String::new();
    for package in PACKAGES {
        let mut command = Command::new(&installer);
        command.args([
            "create",
            "--yes",
            "--quiet",
            "--no-deps",
            "--override-channels",
            "--channel",
            "conda-forge",
            "--prefix",
        ]);
        let output = command
            .arg(prefix)
            .arg(format!("{package}={version}"))
            .output()
            .with_context(|| format!("cannot run {}", installer.display()))?;
        if output.status.success() && prefix.join("go/bin/go").exists() {
            return Ok(());
        }
        complaints += &String::from_utf8_lossy(&output.stderr);
        _ = fs::remove_dir_all(prefix);
    }
    bail!("{} could not install Go {version}:\n{}", installer.display(), complaints.trim())
}
