//! What all commands share: the settings, the targets, and standard output.

use super::Status;
use super::configuration::Configuration;
use super::shares::{Duty, Shares};
use super::source::Subject;
use crate::selection::{Selection, Selector};
use anyhow::Context as _;
use clap::builder::PossibleValuesParser;
use lockstep_interp::{Liberties, Liberty, Refusal};
use lockstep_reports::{Account, Record};
use lockstep_targets::{Isolation, Sessions, catalog};
use serde::Serialize;
use std::collections::HashSet;
use std::fmt::Display;
use std::io::Write;
use std::path::{Path, PathBuf};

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
    /// Report what only this liberty would allow; may be repeated
    #[arg(long, value_name = "LIBERTY", global = true, value_parser = PossibleValuesParser::new(Liberty::SWITCHABLE.names()))]
    forbid: Vec<String>,
    /// Print JSON Lines
    #[arg(long, global = true)]
    json: bool,
}

pub struct Context {
    pub json: bool,
    pub goroot: Option<PathBuf>,
    /// The liberties that no contract has.
    pub forbidden: Liberties,
    pub selector: Selector,
    pub isolation: Isolation,
    pub sessions: Sessions,
    /// The patterns of `-t`.
    pub requested: Vec<String>,
    /// `lockstep.toml`, with what the flags override.
    pub configuration: Configuration,
    /// What was judged on the targets that were asked for, by their labels.
    pub account: Account,
    noted: HashSet<String>,
}

impl Context {
    pub fn new(options: Options) -> anyhow::Result<Context> {
        let (mut configuration, lockstep) = (Configuration::read()?, std::env::current_exe()?);
        configuration.known = options.known.or(configuration.known);
        configuration.goroot = options.goroot.or(configuration.goroot);
        configuration.python = options.python.or(configuration.python);
        configuration.forbid.extend(options.forbid);
        let forbidden = configuration.forbidden()?;
        let settings = catalog::Settings {
            goroot: configuration.goroot.clone(),
            python: configuration.python.clone(),
            lockstep: Some(lockstep.clone()),
            forbidden,
        };
        let isolation = Isolation::Worker(lockstep);
        Ok(Context {
            json: options.json,
            forbidden,
            selector: Selector::new(catalog::all(&settings)),
            goroot: settings.goroot,
            sessions: Sessions::new(&isolation),
            isolation,
            requested: options.targets,
            configuration,
            account: Account::default(),
            noted: HashSet::new(),
        })
    }

    /// The patterns in force: those of `-t`, or else a case's own, or else the configuration's.
    pub fn patterns(&self, of_case: &[String]) -> Vec<String> {
        [&self.requested, of_case, &self.configuration.targets]
            .into_iter()
            .find(|patterns| !patterns.is_empty())
            .unwrap_or_default()
            .to_vec()
    }

    /// The targets in force. If `-t` or the configuration chose them, each must judge something before the command ends.
    /// `default` is the command's or the case's own choice, which binds nobody.
    pub fn select(&mut self, default: &[String]) -> anyhow::Result<Selection> {
        let selection = self.select_for_case(default)?;
        if !self.requested.is_empty() || default.is_empty() && !self.configuration.targets.is_empty() {
            selection.ready.iter().for_each(|entry| self.account.require(&entry.label));
        }
        Ok(selection)
    }

    /// The targets in force, of which the caller requires what it needs. Says once which are left out.
    pub fn select_for_case(&mut self, of_case: &[String]) -> anyhow::Result<Selection> {
        let selection = self.selector.select(&self.patterns(of_case))?.required()?;
        selection
            .notes()
            .into_iter()
            .filter(|note| self.noted.insert(note.clone()))
            .for_each(|note| eprintln!("{note}"));
        Ok(selection)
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

    /// Reports why the reference cannot run a function, or the rewrite of it that is in `file`.
    pub fn report_refusal(
        &self,
        subject: &Subject,
        file: &Path,
        refusal: Refusal,
        shares: &mut Shares,
    ) -> anyhow::Result<Status> {
        let (verdict, line, message, status) = match refusal {
            Refusal::Invalid(error) => return self.refuse(file, Some(error.line), error.message),
            Refusal::Failed(error) => ("fail", error.line, error.message, Status::Finding),
            Refusal::Unsupported(why) => ("unsupported", why.line, why.reason, Status::Unchecked),
        };
        let file = Some(file.display().to_string());
        let record = Record { file, line: Some(line), ..subject.record(verdict) }.saying(message);
        shares.add(&subject.place(), &record, Duty::Required);
        self.report(&record).map(|()| status)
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

pub fn write_out(text: &str) -> anyhow::Result<()> {
    let mut stdout = std::io::stdout().lock();
    stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()).context("cannot write to standard output")
}
