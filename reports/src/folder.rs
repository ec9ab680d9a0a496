//! The folder that a run writes. Each file appears whole or not at all.

use crate::{Finding, Summary};
use anyhow::Context;
use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

/// `DIR`, with `summary.json` and a folder in `findings/` for each finding.
pub struct RunFolder(PathBuf);

impl RunFolder {
    /// Makes the folder if it is not there.
    pub fn create(path: &Path) -> anyhow::Result<RunFolder> {
        fs::create_dir_all(path.join("findings")).with_context(|| format!("cannot create {}", path.display()))?;
        Ok(RunFolder(path.into()))
    }

    /// Where a finding's case is.
    pub fn case_path(&self, finding: &Finding) -> PathBuf {
        self.0.join("findings").join(&finding.id).join("case.mlir")
    }

    /// Writes a finding, or brings it up to date.
    pub fn write_finding(&self, finding: &Finding) -> anyhow::Result<()> {
        let case = self.case_path(finding);
        if let Some(reproducer) = &finding.reproducer {
            write(&case.with_file_name(&reproducer.file_name), &reproducer.text)?;
        }
        write(&case.with_file_name("finding.json"), &(serde_json::to_string_pretty(finding)? + "\n"))?;
        write(&case, &finding.case)
    }

    /// Writes the summary, or brings it up to date.
    pub fn write_summary(&self, summary: &Summary) -> anyhow::Result<()> {
        write(&self.0.join("summary.json"), &(serde_json::to_string_pretty(summary)? + "\n"))
    }
}

fn write(path: &Path, text: &str) -> anyhow::Result<()> {
    let attempt = || -> std::io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        let mut file = tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)?;
        file.write_all(text.as_bytes())?;
        file.persist(path)?;
        Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}
