//! The folder that a run writes. Each file appears whole or not at all, and one process writes at a time.

use crate::{Finding, RUN_FORMAT, Run, Summary};
use anyhow::{Context, bail, ensure};
use serde::Serialize;
use serde::de::DeserializeOwned;
use std::fs::{self, File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

/// What a file is called until it is whole. There is one writer, so the next write replaces any that a crash has left.
const UNFINISHED: &str = ".unfinished";

/// `DIR`, with `summary.json` and a folder in `findings/` for each finding.
pub struct RunFolder {
    path: PathBuf,
    /// The system lets go of it when the process ends, however it ends.
    _lock: File,
}

impl RunFolder {
    /// Makes the folder if it is not there, and keeps other runs out of it.
    pub fn create(path: &Path) -> anyhow::Result<RunFolder> {
        let lock = fs::create_dir_all(path.join("findings")).and_then(|()| File::open(path));
        let lock = lock.with_context(|| format!("cannot create {}", path.display()))?;
        // Some network file systems have no locks. A run is still better there than none.
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            bail!("another Lockstep is writing to {}; wait for it, or choose another --out", path.display());
        }
        let probe = path.join(UNFINISHED);
        let is_writable = fs::write(&probe, "?").and_then(|()| fs::remove_file(&probe));
        is_writable.with_context(|| format!("cannot write to {}", path.display()))?;
        Ok(RunFolder { path: path.into(), _lock: lock })
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Where a finding's case is.
    pub fn case_path(&self, finding: &Finding) -> PathBuf {
        self.path.join("findings").join(&finding.id).join("case.mlir")
    }

    /// Writes a finding, or brings it up to date. Its case comes last, so a folder that has one is complete.
    pub fn write_finding(&self, finding: &Finding) -> anyhow::Result<()> {
        let reproducer = finding.reproducer.iter().map(|it| (it.file_name.clone(), &it.text));
        let variations = finding.variations.iter().zip(1..).map(|(case, n)| (format!("variation-{n}.mlir"), case));
        let record = json(finding)?;
        let files = reproducer.chain(variations).chain([("finding.json".into(), &record)]);
        for (name, text) in files.chain([("case.mlir".into(), &finding.case)]) {
            // A finding may have been read from someone else's folder.
            ensure!(is_plain(&finding.id) && is_plain(&name), "`{}/{name}` is not a finding's file", finding.id);
            self.write(&format!("findings/{}/{name}", finding.id), text)?;
        }
        Ok(())
    }

    /// Writes the summary, or brings it up to date.
    pub fn write_summary(&self, summary: &Summary) -> anyhow::Result<()> {
        self.write("summary.json", &json(summary)?)
    }

    /// Writes the state of a run, and its summary.
    pub fn write_run(&self, run: &Run) -> anyhow::Result<()> {
        self.write_summary(&run.summary)?;
        self.write("run.json", &(serde_json::to_string(run)? + "\n"))
    }

    /// Writes any file, by its path in the folder.
    pub fn write(&self, name: &str, text: &str) -> anyhow::Result<()> {
        write_whole(&self.path, name, text)
    }

    /// The run in a folder, and its findings. Of a folder without `run.json`, only the summary is known.
    pub fn read(path: &Path) -> anyhow::Result<(Run, Vec<Finding>)> {
        let run = if path.join("run.json").exists() {
            read(&path.join("run.json"))?
        } else {
            let summary: Summary = read(&path.join("summary.json"))?;
            let plan = crate::Plan { seed: summary.seed, ..Default::default() };
            Run { version: RUN_FORMAT, plan, summary, ..Run::default() }
        };
        let Summary { new_findings, flaky_findings, known_findings, .. } = &run.summary;
        let ids = new_findings.iter().chain(flaky_findings).chain(known_findings);
        let findings =
            ids.map(|id| RunFolder::read_finding(&path.join("findings").join(id))).collect::<Result<_, _>>()?;
        Ok((run, findings))
    }

    /// The finding in its own folder.
    pub fn read_finding(path: &Path) -> anyhow::Result<Finding> {
        read(&path.join("finding.json"))
    }
}

/// Writes a file, by its path in a folder, so that it appears whole or not at all.
pub fn write_whole(folder: &Path, name: impl AsRef<Path>, text: &str) -> anyhow::Result<()> {
    let (path, unfinished) = (folder.join(name), folder.join(UNFINISHED));
    let attempt = || -> std::io::Result<()> {
        fs::create_dir_all(folder)?;
        let mut file = File::create(&unfinished)?;
        file.write_all(text.as_bytes())?;
        file.sync_data()?;
        fs::create_dir_all(path.parent().unwrap_or(&path))?;
        fs::rename(&unfinished, &path)
    };
    attempt()
        .inspect_err(|_| _ = fs::remove_file(&unfinished))
        .with_context(|| format!("cannot write {}", path.display()))
}

fn is_plain(name: &str) -> bool {
    Path::new(name).file_name() == Some(name.as_ref())
}

fn json(value: &impl Serialize) -> serde_json::Result<String> {
    Ok(serde_json::to_string_pretty(value)? + "\n")
}

fn read<T: DeserializeOwned>(path: &Path) -> anyhow::Result<T> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        version: u32,
    }
    let attempt = || {
        let text = fs::read_to_string(path)?;
        let text = text.trim_start_matches('\u{feff}');
        let Versioned { version } = serde_json::from_str(text)?;
        ensure!(version == RUN_FORMAT, "this Lockstep reads version {RUN_FORMAT}, not {version}");
        Ok(serde_json::from_str(text)?)
    };
    attempt().with_context(|| format!("cannot read {}", path.display()))
}
