//! `lockstep targets`.

use super::{Context, Status};
use lockstep_reports::table;
use serde_json::json;

pub fn run(context: &mut Context) -> anyhow::Result<Status> {
    let mut rows = vec![["target", "also named", "version", "status"].map(String::from).to_vec()];
    for entry in context.selector.named(&context.requested)? {
        let (name, aliases, version) = (entry.target.name(), &entry.aliases, entry.target.version());
        let obstacle = context.selector.obstacle(&entry);
        let verdict = if obstacle.is_none() { "ready" } else { "unsupported" };
        let record = json!({"verdict": verdict, "target": entry.label, "name": name, "aliases": aliases, "version": version, "ready": obstacle.is_none(), "message": obstacle});
        context.print(&record, "")?;
        rows.push(vec![name.into(), aliases.join(", "), version, obstacle.unwrap_or(verdict.into())]);
    }
    context.say(table(&rows))?;
    let unmet = context.selector.select(&context.requested)?.unmet;
    Ok(if unmet.is_some() { Status::BadInput } else { Status::Clean })
}
