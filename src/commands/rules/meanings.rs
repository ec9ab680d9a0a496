//! `lockstep rules --meanings`.

use super::{BackEnd, Context, Status, Work, share};
use crate::rules::meanings::check;
use lockstep_reports::{Evidence, table};
use serde_json::json;

pub fn run(work: &Work, attempts: u64, context: &mut Context) -> anyhow::Result<Status> {
    let back_ends = work.back_ends(context)?;
    let found = work.each("back ends checked", &back_ends, |it| check(&it.subjects, it.arch, &it.rules, attempts))?;

    let mut rows = vec![["", "ops", "confirmed", "share", "disagreements"].map(String::from).to_vec()];
    let mut status = Status::Unchecked;
    for (BackEnd { arch, .. }, evidence) in back_ends.iter().zip(found) {
        let ops = work.tree.ops_with_meanings(*arch);
        for op in &ops {
            let runs = evidence.agreeing.get(*op).copied().unwrap_or(0);
            let verdict = if runs > 0 { "confirmed" } else { "unchecked" };
            context.print(&json!({"verdict": verdict, "arch": arch, "op": op, "runs": runs}), "")?;
            status = status.max(if runs > 0 { Status::Clean } else { Status::Unchecked });
        }
        for disagreement in &evidence.disagreements {
            let mut line = serde_json::to_value(disagreement)?;
            line["verdict"] = "mismatch".into();
            let shown = Evidence { difference: Some(disagreement.difference.clone()), ..Evidence::default() };
            let (target, dump) = (&disagreement.target, &disagreement.dump);
            context.print(&line, format_args!("the meanings disagree with {target} on {dump}{shown}\n"))?;
            status = Status::Finding;
        }
        let [ops, confirmed, ratio] = share(evidence.agreeing.len(), ops.len());
        rows.push(vec![arch.to_string(), ops, confirmed, ratio, evidence.disagreements.len().to_string()]);
    }
    context.say(table(&rows))?;
    Ok(status.max(work.require_each_file_on(&back_ends)))
}
