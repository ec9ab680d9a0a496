//! `lockstep rules --coverage`.

use super::{BackEnd, Context, Status, Work, progress, share};
use crate::rules::coverage::{is_about_flags, measure};
use itertools::Itertools;
use lockstep_reports::table;
use serde_json::json;

pub fn run(work: &Work, attempts: u64, context: &mut Context) -> anyhow::Result<Status> {
    let back_ends = work.back_ends(context)?;
    let Some(first) = back_ends.first() else { return Ok(Status::Unchecked) };
    let compiler = {
        let _building = progress("instrumented compilers built", 1)?;
        first.subjects[0].probe.instrumented_compiler()?
    };
    let fired =
        work.each("back ends measured", &back_ends, |it| measure(&it.subjects, &compiler, &it.rules, attempts))?;

    let mut rows = vec![["", "scalar", "fired", "share", "flags", "fired", "share"].map(String::from).to_vec()];
    for (BackEnd { arch, rules, .. }, fired) in back_ends.iter().zip(fired) {
        let results = rules.iter().zip(fired).map(|(rule, fired)| (rule, is_about_flags(&work.tree, rule), fired));
        for (rule, flags, fired) in results.clone() {
            let (verdict, file) = (if fired { "fired" } else { "unfired" }, rule.file.display().to_string());
            let line = json!({
                "verdict": verdict, "file": file, "line": rule.line, "arch": arch, "rule": rule.text, "flags": flags
            });
            context.print(&line, "")?;
        }
        let counts = results.map(|(_, flags, fired)| (flags, fired)).counts();
        let count = |flags, fired| counts.get(&(flags, fired)).copied().unwrap_or(0);
        let cells = [false, true].map(|flags| share(count(flags, true), count(flags, true) + count(flags, false)));
        rows.push([arch.to_string()].into_iter().chain(cells.concat()).collect());
    }
    context.say(table(&rows))?;
    Ok(Status::Clean.max(work.require_each_file_on(&back_ends)))
}
