//! `lockstep coverage`.

use super::{Context, Status};
use crate::campaign::rules_fired;
use anyhow::{Context as _, ensure};
use itertools::Itertools;
use lockstep_reports::table;
use lockstep_targets::isle;
use serde_json::json;
use std::collections::HashSet;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Arguments {
    /// How many programs, which are those of `fuzz --programs`
    #[arg(long, value_name = "N", default_value_t = 50_000)]
    programs: u64,
    /// Decides every program
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The sources of the cranelift-codegen that is linked in [default: where Cargo unpacked them]
    #[arg(long, value_name = "DIR")]
    sources: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, context: &mut Context) -> anyhow::Result<Status> {
    let sources = arguments.sources.clone().or_else(isle::sources);
    let mut rules = isle::rules(&sources.context("cannot find the sources of cranelift-codegen; pass --sources")?)?;
    let mut targets = context.select(&["cranelift/*".into()])?.ready;
    for other in targets.iter().filter(|entry| entry.target.compiler().name != "cranelift") {
        context.account.excuse(&other.label, "this measures only Cranelift's rules");
    }
    targets.retain(|entry| entry.target.compiler().name == "cranelift");
    ensure!(!targets.is_empty(), "this measures Cranelift's rules; `lockstep rules --coverage` measures Go's");
    let architectures = targets.iter().filter_map(|entry| entry.target.name().split('/').nth(1)).collect_vec();
    rules.retain(|rule| rule.group == "opts" || architectures.contains(&rule.group));

    let fired = rules_fired(&targets, arguments.seed, arguments.programs)?;
    for (entry, own) in targets.iter().zip(&fired) {
        context.account.credit(&entry.label, own.len() as u64);
        context.account.excuse(&entry.label, "no program fired a rule");
    }
    let fired: HashSet<_> = fired.into_iter().flatten().collect();
    let mut rows = vec![["", "rules", "fired", "share"].map(String::from).to_vec()];
    for group in rules.chunk_by(|a, b| a.group == b.group) {
        for rule @ isle::Rule { group, file, line, instruction } in group {
            let verdict = if fired.contains(&rule.name()) { "fired" } else { "unfired" };
            context.print(
                &json!({"verdict": verdict, "group": group, "file": file, "line": line, "instruction": instruction}),
                "",
            )?;
        }
        let count = group.iter().filter(|rule| fired.contains(&rule.name())).count();
        rows.push([group[0].group.to_owned()].into_iter().chain(super::rules::share(count, group.len())).collect());
    }
    context.say(table(&rows))?;
    Ok(if fired.is_empty() { Status::Unchecked } else { Status::Clean })
}
