//! What all commands share: the settings, the targets, and standard output.

use super::Status;
use super::source::read_text;
use crate::selection::{Selection, Selector};
use anyhow::{Context as _, ensure};
use lockstep_reports::{KnownIssues, Record};
use lockstep_targets::{Isolation, Sessions, catalog};
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};

const CONFIGURATION: &str = "lockstep.toml";
const CONFIGURATION_FORMAT: u32 = 1;

#[derive(clap::Args)]
pub struct Options {
    /// Use the targets that match, such as `cranelift/s390x` or `wasmtime/*`; may be repeated
    #[arg(short = 't', long = "target", value_name = "GLOB", global = true)]
    targets: Vec<String>,
    /// Test this Go tree, in place of the `go` on the PATH
    #[arg(long, value_name = "DIR", global = true)]
    goroot: Option<PathBuf>,
    /// Test the ML compilers that this Python has, in place of those that `setup` installs
    #[arg(long, value_name = "PATH", global = true)]
    python: Option<PathBuf>,
    /// Use this list of known issues in place of the built-in one
    #[arg(long, value_name = "FILE", global = true)]
    known: Option<PathBuf>,
    /// Print JSON Lines
    #[arg(long, global = true)]
    json: bool,
}

/// `lockstep.toml`, in the current folder. A flag overrides it.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Configuration {
    version: Option<u32>,
    targets: Vec<String>,
    goroot: Option<PathBuf>,
    python: Option<PathBuf>,
    known: Option<PathBuf>,
}

impl Configuration {
    fn read() -> anyhow::Result<Configuration> {
        let path = Path::new(CONFIGURATION);
        let configuration: Configuration =
            if path.exists() { toml::from_str(&read_text(path)?).context(CONFIGURATION)? } else { Default::default() };
        let version = configuration.version.unwrap_or(CONFIGURATION_FORMAT);
        ensure!(
            version == CONFIGURATION_FORMAT,
            "{CONFIGURATION}: this Lockstep reads version {CONFIGURATION_FORMAT}, not {version}"
        );
        Ok(configuration)
    }
}

pub struct Context {
    pub json: bool,
    pub goroot: Option<PathBuf>,
    pub selector: Selector,
    pub isolation: Isolation,
    pub sessions: Sessions,
    /// The patterns of `-t`.
    pub requested: Vec<String>,
    configured: Vec<String>,
    known: Option<PathBuf>,
    noted: HashSet<String>,
}

impl Context {
    pub fn new(options: Options) -> anyhow::Result<Context> {
        let (configuration, lockstep) = (Configuration::read()?, std::env::current_exe()?);
        let settings = catalog::Settings {
            goroot: options.goroot.or(configuration.goroot),
            python: options.python.or(configuration.python),
            lockstep: Some(lockstep.clone()),
        };
        let isolation = Isolation::Worker(lockstep);
        Ok(Context {
            json: options.json,
            selector: Selector::new(catalog::all(&settings)),
            goroot: settings.goroot,
            sessions: Sessions::new(&isolation),
            isolation,
            requested: options.targets,
            configured: configuration.targets,
            known: options.known.or(configuration.known),
            noted: HashSet::new(),
        })
    }

    /// The patterns in force: those of `-t`, or else a case's own, or else the configuration's.
    pub fn patterns(&self, of_case: &[String]) -> Vec<String> {
        [&self.requested, of_case, &self.configured]
            .into_iter()
            .find(|patterns| !patterns.is_empty())
            .unwrap_or_default()
            .to_vec()
    }

    /// The targets in force. Says once which are left out.
    pub fn select(&mut self, of_case: &[String]) -> anyhow::Result<Selection> {
        let selection = self.selector.select(&self.patterns(of_case))?.required()?;
        selection
            .notes()
            .into_iter()
            .filter(|note| self.noted.insert(note.clone()))
            .for_each(|note| eprintln!("{note}"));
        Ok(selection)
    }

    pub fn known_issues(&self) -> anyhow::Result<KnownIssues> {
        match &self.known {
            Some(path) => KnownIssues::parse(&read_text(path)?, &path.display().to_string()),
            None => Ok(crate::built_in_known_issues()),
        }
    }

    /// Prints a result, as JSON or as text.
    pub fn print(&self, json: &impl Serialize, text: impl Display) -> anyhow::Result<()> {
        let text = if self.json { serde_json::to_string(json)? + "\n" } else { text.to_string() };
        write_out(&text)
    }

    /// Prints what is only for people.
    pub fn say(&self, text: impl Display) -> anyhow::Result<()> {
        if self.json { Ok(()) } else { write_out(&text.to_string()) }
    }

    pub fn report(&self, record: &Record) -> anyhow::Result<()> {
        self.print(record, record)
    }

    /// Reports bad input, which does not stop the rest from being checked.
    pub fn refuse(&self, file: &Path, line: Option<u32>, cause: impl Display) -> anyhow::Result<Status> {
        eprintln!("{}:{} error: {cause}", file.display(), line.map(|line| format!("{line}:")).unwrap_or_default());
        self.print(
            &Record { file: Some(file.display().to_string()), line, ..Record::new("invalid") }.saying(cause),
            "",
        )?;
        Ok(Status::BadInput)
    }
}

fn write_out(text: &str) -> anyhow::Result<()> {
    std::io::stdout().write_all(text.as_bytes()).context("cannot write to standard output")
}
