//! Every target, and choosing among them by name.

use crate::{Target, cranelift, wasmtime};
use anyhow::{Context, bail};
use globset::Glob;
use std::sync::Arc;

/// A target, under the name by which it is known or was asked for.
#[derive(Clone)]
pub struct Entry {
    /// The target.
    pub target: Arc<dyn Target>,
    /// Whether `compiler/arch` alone means this variant.
    pub is_default: bool,
    /// The name to show: the full one, unless it was chosen by `compiler/arch`.
    pub label: String,
}

impl Entry {
    /// An entry that shows the target's full name.
    pub fn new(target: impl Target + 'static, is_default: bool) -> Entry {
        Entry { label: target.name().into(), target: Arc::new(target), is_default }
    }

    /// `compiler/arch`, for the default variant.
    pub fn short_name(&self) -> Option<&str> {
        self.target.name().rsplit_once('/').filter(|_| self.is_default).map(|(short, _)| short)
    }
}

/// All targets, whether or not they can run here.
pub fn all() -> Vec<Entry> {
    cranelift::targets().into_iter().chain(wasmtime::targets()).collect()
}

/// The entries that a pattern names. `*` matches across `/`.
pub fn matching(entries: &[Entry], pattern: &str) -> anyhow::Result<Vec<Entry>> {
    let glob = Glob::new(pattern).with_context(|| format!("`{pattern}` is not a pattern"))?.compile_matcher();
    let select = |entry: &Entry| {
        let label = [Some(entry.target.name()), entry.short_name()].into_iter().flatten().find(|name| glob.is_match(name))?;
        Some(Entry { label: label.into(), ..entry.clone() })
    };
    let selected: Vec<_> = entries.iter().filter_map(select).collect();
    if selected.is_empty() {
        bail!("no target matches `{pattern}`; `lockstep targets` lists them");
    }
    Ok(selected)
}
