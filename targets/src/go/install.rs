//! Go releases from conda-forge, in Lockstep's cache folder.

use super::toolchain::release_numbers;
use anyhow::{Context, bail, ensure};
use std::fs;
use std::path::PathBuf;
use std::process::Command;

/// The release that Lockstep is tested with.
pub const PINNED: &str = "1.26.3";

/// Written last, so that an interrupted installation is never used.
const COMPLETE: &str = "complete";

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

/// Installs a release unless it is there, and gives its GOROOT.
pub fn install(version: &str) -> anyhow::Result<PathBuf> {
    let is_version = version.split('.').all(|part| part.parse::<u32>().is_ok()) && version.contains('.');
    ensure!(is_version, "`{version}` is not a Go version, such as {PINNED}");
    let prefix = cache()?.join("go").join(version);
    if prefix.join(COMPLETE).exists() {
        return Ok(prefix.join("go"));
    }
    let Some(installer) = ["micromamba", "mamba", "conda"].into_iter().find_map(|name| which::which(name).ok()) else {
        bail!(
            "installing Go needs micromamba, mamba or conda on the PATH. Install one of them, or unpack a release from https://go.dev/dl and pass its folder as --goroot"
        );
    };
    let mut complaints = String::new();
    // Some releases were only built without cgo, which Lockstep does not use.
    for package in ["go", "go-nocgo"] {
        _ = fs::remove_dir_all(&prefix);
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
            .arg(&prefix)
            .arg(format!("{package}={version}"))
            .output()
            .with_context(|| format!("cannot run {}", installer.display()))?;
        if output.status.success() && prefix.join("go/bin/go").exists() {
            fs::write(prefix.join(COMPLETE), "")?;
            return Ok(prefix.join("go"));
        }
        complaints += &String::from_utf8_lossy(&output.stderr);
    }
    _ = fs::remove_dir_all(&prefix);
    bail!("{} could not install Go {version}:\n{}", installer.display(), complaints.trim())
}
