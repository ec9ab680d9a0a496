//! Runs the `lockstep` command as a user would.

#![allow(dead_code, reason = "each test file uses its own part of this")]

use lockstep::selection::Selector;
use lockstep_targets::catalog::{Entry, Settings};
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

/// A folder to work in.
pub struct Folder(TempDir);

pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

pub fn in_repository(path: &str) -> String {
    format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))
}

pub fn goroot() -> String {
    std::env::var("LOCKSTEP_TEST_GOROOT").expect("scripts/test sets LOCKSTEP_TEST_GOROOT")
}

/// The targets that a pattern names.
pub fn targets(pattern: &str) -> Vec<Entry> {
    targets_with(&[], pattern)
}

/// The same with toolchains, by the names of their flags.
pub fn targets_with(toolchains: &[(&str, PathBuf)], pattern: &str) -> Vec<Entry> {
    let toolchains = toolchains.iter().map(|(flag, path)| (flag.to_string(), path.clone())).collect();
    Selector::new(lockstep::targets(&Settings { toolchains, ..Settings::default() })).matching(pattern).unwrap()
}

impl Folder {
    pub fn new() -> Folder {
        Folder(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Folder {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: impl AsRef<Path>) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    pub fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    /// The text of every file below a folder, by its path in it.
    pub fn files(&self, name: &str) -> BTreeMap<PathBuf, String> {
        let files = walkdir::WalkDir::new(self.path(name)).into_iter().map(|entry| entry.unwrap().into_path());
        files
            .filter(|it| it.is_file())
            .map(|it| (it.strip_prefix(self.path(name)).unwrap().into(), self.read(it)))
            .collect()
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_lockstep"));
        command.current_dir(self.0.path()).args(arguments);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Output {
        Output::of(&mut self.command(arguments))
    }
}

impl Output {
    pub fn of(command: &mut Command) -> Output {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Output { code: output.status.code().unwrap(), stdout, stderr }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Output {
        assert_eq!(self.code, code, "{}\n{}", self.stdout, self.stderr);
        self
    }

    pub fn records(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// One field of every record that has it.
    pub fn field(&self, name: &str) -> Vec<String> {
        self.records().iter().filter_map(|record| Some(record.get(name)?.as_str()?.to_owned())).collect()
    }
}

/// Three dots in what a page shows stand for any text.
#[track_caller]
pub fn assert_shows(said: &str, shown: &str) {
    for part in shown.lines().flat_map(|line| line.split("...")).map(str::trim) {
        assert!(said.contains(part), "`{part}` is not in:\n{said}");
    }
}

/// The command in a mount namespace of its own, with a variable that names a file system of this size.
pub fn with_small_disk(folder: &Folder, variable: &str, size: &str, arguments: &[&str]) -> Command {
    let script = format!("mkdir -p disk && mount -t tmpfs -o size={size} none disk && exec \"$0\" \"$@\"");
    let mut command = Command::new("unshare");
    command.args(["--map-root-user", "--mount", "sh", "-c", &script, env!("CARGO_BIN_EXE_lockstep")]).args(arguments);
    command.current_dir(folder.path("")).env(variable, folder.path("disk"));
    command
}
