//! Every target, and choosing among them by name.

use crate::{Compiler, Target, cranelift, go, ml, wasmtime};
use anyhow::{Context, bail};
use globset::Glob;
use lockstep_interp::Liberties;
use std::path::PathBuf;
use std::sync::Arc;

/// A target, under the name by which it is known or was asked for.
#[derive(Clone)]
pub struct Entry {
    /// The target.
    pub target: Arc<dyn Target>,
    /// Its other names. The default variant also goes by `compiler/arch`.
    pub aliases: Vec<String>,
    /// The name to show: the full one, unless it was chosen by another.
    pub label: String,
}

impl Entry {
    /// An entry that shows the target's full name.
    pub fn new(target: impl Target + 'static, is_default: bool) -> Entry {
        let short = target.name().rsplit_once('/').filter(|_| is_default).map(|(short, _)| short.into());
        Entry { label: target.name().into(), aliases: short.into_iter().collect(), target: Arc::new(target) }
    }
}

/// Where the toolchains that are not linked in are to be found.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// The Go tree to test. Without it, the `go` on the PATH is used, or else the newest that `setup` has installed.
    pub goroot: Option<PathBuf>,
    /// The Python whose ML compilers to test. Without it, the environments that `setup` has built are used.
    pub python: Option<PathBuf>,
    /// A `lockstep` executable, which runs Go's WebAssembly output.
    pub lockstep: Option<PathBuf>,
    /// The liberties to take out of every contract.
    pub forbidden: Liberties,
}

impl Settings {
    pub(crate) fn restrict(&self, compiler: &'static Compiler) -> &'static Compiler {
        if self.forbidden == Liberties::default() {
            return compiler;
        }
        Box::leak(Box::new(Compiler { contract: compiler.contract.without(self.forbidden), ..compiler.clone() }))
    }
}

/// All targets, whether or not they can run here.
pub fn all(settings: &Settings) -> Vec<Entry> {
    [cranelift::targets(), wasmtime::targets(), go::targets(settings), ml::targets(settings)].concat()
}

/// The entries that a pattern names. `*` matches across `/`.
pub fn matching(entries: &[Entry], pattern: &str) -> anyhow::Result<Vec<Entry>> {
    let glob = Glob::new(pattern).with_context(|| format!("`{pattern}` is not a pattern"))?.compile_matcher();
    let select = |entry: &Entry| {
        let label = [entry.target.name()]
            .into_iter()
            .chain(entry.aliases.iter().map(String::as_str))
            .find(|name| glob.is_match(name))?;
        Some(Entry { label: label.into(), ..entry.clone() })
    };
    let selected: Vec<_> = entries.iter().filter_map(select).collect();
    if selected.is_empty() {
        bail!("no target matches `{pattern}`; `lockstep targets` lists them");
    }
    Ok(selected)
}
