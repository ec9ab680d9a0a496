//! `lockstep setup`.

use super::{Context, Status};
use crate::rules::z3;
use anyhow::bail;
use lockstep_targets::go::install::{self, PINNED};
use serde_json::json;

#[derive(clap::Args)]
pub struct Arguments {
    /// `go` for the release that Lockstep is tested with, `go@VERSION`, or `z3` [default: what is missing]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
}

pub fn run(Arguments { names }: &Arguments, context: &Context) -> anyhow::Result<Status> {
    let has_go =
        || context.selector.named(&["go/*".into()]).is_ok_and(|entries| !entries[0].target.version().is_empty());
    if names.is_empty() && has_go() {
        context.say("Go is there already. `lockstep targets` shows what else is missing, and how to get it.\n")?;
        return Ok(Status::Clean);
    }
    for name in names.iter().map(String::as_str).chain(names.is_empty().then_some("go")) {
        if name == "z3" {
            let path = z3::install()?;
            context.print(
                &json!({"verdict": "ready", "name": name, "path": path}),
                format_args!("{}\n", path.display()),
            )?;
            continue;
        }
        let version = match name.split_once('@').unwrap_or((name, PINNED)) {
            ("go", version) => version,
            _ => bail!("cannot set up `{name}`: the names are `go`, `go@VERSION` and `z3`"),
        };
        let goroot = install::install(version)?;
        eprintln!("Go {version} is ready. To test it, pass this as --goroot:");
        context.print(
            &json!({"verdict": "ready", "name": name, "goroot": goroot}),
            format_args!("{}\n", goroot.display()),
        )?;
    }
    Ok(Status::Clean)
}
