//! `lockstep setup`.

use super::{Context, Status};
use crate::rules::z3;
use anyhow::bail;
use lockstep_targets::go::install::{self, PINNED};
use lockstep_targets::ml;
use rayon::prelude::*;
use serde_json::json;
use std::path::Path;

#[derive(clap::Args)]
pub struct Arguments {
    /// `go` for the release that Lockstep is tested with, `go@VERSION`, `z3`, `ml` for all of `tf`, `litert`, `xla` and
    /// `iree`, or one of these with `-aarch64` for its emulated targets [default: what is missing]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
}

pub fn run(Arguments { names }: &Arguments, context: &Context) -> anyhow::Result<Status> {
    if !names.is_empty() {
        return names.iter().try_for_each(|name| set_up(name, context)).map(|()| Status::Clean);
    }
    let has = |pattern: &str| {
        let entries = context.selector.named(&[pattern.into()]).unwrap_or_default();
        entries.iter().all(|entry| !entry.target.version().is_empty())
    };
    let wanted = [("go", has("go/amd64")), ("ml", has("{tf,litert,xla,iree}/x86_64"))];
    let emulated = ("ml-aarch64", has("{litert,xla,iree}/aarch64") || !ml::install::can_emulate());
    let mut status = Status::Clean;
    // One toolchain that cannot be had is no reason to go without the others.
    for (name, _) in wanted.into_iter().chain([emulated]).filter(|(_, is_there)| !is_there) {
        if let Err(error) = set_up(name, context) {
            eprintln!("error: cannot set up {name}: {error:#}");
            status = Status::BadInput;
        }
    }
    eprintln!("`lockstep targets` shows what is ready, and how to get anything else.");
    Ok(status)
}

fn set_up(name: &str, context: &Context) -> anyhow::Result<()> {
    let ready = |name: &str, key: &str, path: &Path| {
        context.print(&json!({"verdict": "ready", "name": name, key: path}), format_args!("{}\n", path.display()))
    };
    match (name.split_once('@').unwrap_or((name, PINNED)), ml::install::expand(name)) {
        (("go", version), _) => {
            let goroot = install::install(version)?;
            eprintln!("Go {version} is ready. To test it, pass this as --goroot:");
            ready(name, "goroot", &goroot)
        }
        _ if name == "z3" => ready(name, "path", &z3::install()?),
        (_, environments) if !environments.is_empty() => {
            let folders: Vec<_> = environments.par_iter().map(|name| ml::install::install(name)).collect();
            environments.iter().zip(folders).try_for_each(|(name, folder)| ready(name, "path", &folder?))
        }
        _ => bail!(
            "cannot set up `{name}`: the names are `go`, `go@VERSION`, `z3`, `ml`, `tf`, `litert`, `xla`, `iree` and `ml-aarch64`"
        ),
    }
}
