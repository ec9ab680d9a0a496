//! Toolchains that are not linked in: how users name their own, and how Lockstep gets one.

use crate::catalog::Entry;
use crate::stop::Stopped;
use crate::{Broken, is_release};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// Hears what a long piece of work is at.
pub type Progress<'a> = &'a (dyn Fn(&str) + Sync);

/// Installs the toolchains of one back end.
pub trait Installer: Sync {
    /// The flag by which users name their own toolchain.
    fn option(&self) -> ToolchainOption;

    /// The names that `setup` takes, for its help and its errors.
    fn names(&self) -> &'static [&'static str];

    /// The names to install when `setup` is given none. `targets` are the back end's own.
    fn missing(&self, targets: &[Entry]) -> Vec<&'static str>;

    /// Installs what a name stands for, unless it is there. The list is empty for a name that is not one of its own.
    fn install(&self, name: &str, progress: Progress) -> anyhow::Result<Vec<Installed>>;

    /// The releases of one of its compilers that `bisect` tries when it is given none, oldest first.
    fn releases(&self, compiler: &str) -> anyhow::Result<Vec<String>>;

    /// The part of one of its compilers that has releases of its own, if there is such a part.
    fn component(&self, _compiler: &str) -> Option<Component> {
        None
    }

    /// Gets a release that is wanted only for a while, and gives the value for its [option](Self::option). By default that
    /// takes a version as it is.
    fn fetch(&self, _compiler: &str, release: &str, _progress: Progress) -> anyhow::Result<PathBuf> {
        Ok(release.into())
    }

    /// The value for its option that a path or a version stands for.
    fn resolve(&self, compiler: &str, toolchain: &str, progress: Progress) -> anyhow::Result<PathBuf> {
        match toolchain {
            path if Path::new(path).exists() => Ok(path.into()),
            release if is_release(release) => self.fetch(compiler, release, progress),
            other => anyhow::bail!("there is no {} at {other}", self.option().noun),
        }
    }
}

/// A part of a compiler that is released by itself, such as a converter.
#[derive(Clone, Copy, Debug)]
pub struct Component {
    /// What blame and messages call it.
    pub role: &'static str,
    /// The name that stands in the compiler's place when its releases are listed and fetched.
    pub name: &'static str,
}

/// A flag that takes a path or a version, and the key of `lockstep.toml` with the same name.
#[derive(Clone, Copy, Debug)]
pub struct ToolchainOption {
    /// The flag, without its dashes.
    pub name: &'static str,
    /// What the help calls its value.
    pub value_name: &'static str,
    /// What messages call the toolchain.
    pub noun: &'static str,
    /// Its line in the help.
    pub help: &'static str,
}

/// Something that is ready to use.
#[derive(Clone, Debug)]
pub struct Installed {
    /// Its name in `setup`.
    pub name: String,
    /// Where it is.
    pub path: PathBuf,
    /// The [option](ToolchainOption::name) that selects it, if it is not used without.
    pub option: Option<&'static str>,
}

/// A toolchain that the user has named, and that is built when it is first needed. Whatever goes wrong then is [`Broken`].
pub struct OnDemand<T> {
    named: PathBuf,
    build: fn(&Path, Progress) -> anyhow::Result<T>,
    built: OnceLock<Result<T, Broken>>,
}

impl<T> OnDemand<T> {
    /// Nothing is built yet.
    pub fn new(named: &Path, build: fn(&Path, Progress) -> anyhow::Result<T>) -> OnDemand<T> {
        OnDemand { named: named.into(), build, built: OnceLock::new() }
    }

    /// The toolchain.
    pub fn get(&self, progress: Progress) -> anyhow::Result<&T> {
        once(&self.built, || (self.build)(&self.named, progress))
    }
}

/// Makes a value unless the cell has it. A failure is kept too, as [`Broken`], but work that was stopped is tried again.
pub fn once<T>(cell: &OnceLock<Result<T, Broken>>, make: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<&T> {
    let made = match cell.get() {
        Some(made) => made,
        None => match make() {
            Err(error) if error.is::<Stopped>() => return Err(error),
            new => cell.get_or_init(|| new.map_err(|error| Broken(format!("{error:#}")))),
        },
    };
    Ok(made.as_ref().map_err(Broken::clone)?)
}
