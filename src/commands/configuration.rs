//! `lockstep.toml`, in the current folder. A flag overrides it.

use super::fuzz::duration;
use crate::files::read_text;
use anyhow::{Context, ensure};
use lockstep_interp::{Liberties, Liberty};
use serde::{Deserialize, Deserializer};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

const FILE: &str = "lockstep.toml";
const FORMAT: u32 = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Configuration {
    version: Option<u32>,
    pub targets: Vec<String>,
    pub goroot: Option<PathBuf>,
    pub python: Option<PathBuf>,
    pub known: Option<PathBuf>,
    /// The IDs of built-in known issues that no longer apply.
    pub fixed: Vec<String>,
    /// The names of the liberties to take out of every contract.
    pub forbid: Vec<String>,
    pub corpus: Option<PathBuf>,
    pub gate: GateSettings,
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GateSettings {
    #[serde(deserialize_with = "time")]
    pub time: Duration,
    pub jobs: Option<NonZeroUsize>,
    pub rules: RuleChecks,
    pub coverage: bool,
    pub sweep: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RuleChecks {
    Off,
    Test,
    Prove,
}

impl Default for GateSettings {
    fn default() -> GateSettings {
        GateSettings {
            time: Duration::from_secs(600),
            jobs: None,
            rules: RuleChecks::Test,
            coverage: false,
            sweep: true,
        }
    }
}

fn time<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Duration, D::Error> {
    duration(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
}

impl Configuration {
    pub fn read() -> anyhow::Result<Configuration> {
        let path = Path::new(FILE);
        let configuration: Configuration =
            if path.exists() { toml::from_str(&read_text(path)?).context(FILE)? } else { Default::default() };
        let version = configuration.version.unwrap_or(FORMAT);
        ensure!(version == FORMAT, "{FILE}: this Lockstep reads version {FORMAT}, not {version}");
        Ok(configuration)
    }

    pub fn forbidden(&self) -> anyhow::Result<Liberties> {
        self.forbid.iter().try_fold(Liberties::default(), |all, name| {
            let liberty = Liberty::named(name).filter(|&liberty| Liberty::SWITCHABLE.contains(liberty));
            let choices = Liberty::SWITCHABLE.names().join(", ");
            Ok(all | liberty.with_context(|| format!("{FILE}: `forbid` takes {choices}, not `{name}`"))?)
        })
    }

    /// The folder of the user's own cases and lists.
    pub fn corpus(&self) -> &Path {
        self.corpus.as_deref().unwrap_or("corpora".as_ref())
    }
}
