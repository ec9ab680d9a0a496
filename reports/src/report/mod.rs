//! `report.json`: the verdict on a run with all that lies behind it. The other formats are made from it.

mod bits;
mod matrix;
mod render;

use crate::{Finding, Gate, KnownIssues, RUN_FORMAT, Refutation, Run, Shard, Summary};
use itertools::Itertools;
use lockstep_interp::Verdict;
use matrix::Matrix;
use serde::Serialize;
use std::collections::BTreeMap;

/// What a run comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    /// Something was checked, and nothing is new.
    Green,
    /// There is a new cause, or a known issue no longer fails.
    Red,
    /// Nothing is new, but the run did not finish or checked nothing.
    Incomplete,
}

/// The report on one run.
#[derive(Serialize)]
pub struct Report {
    version: u32,
    /// The verdict.
    pub verdict: Standing,
    /// The reason for it, in one line.
    pub headline: String,
    shard: Shard,
    summary: Summary,
    /// The IDs of the new findings, and of the newly refuted rules on which none of them is blamed.
    new_causes: Vec<String>,
    findings: Vec<Finding>,
    /// The entry of each known finding, by its ID.
    reasons: BTreeMap<String, Reason>,
    #[serde(flatten)]
    gate: Gate,
    matrix: Matrix,
    changes: Option<Changes>,
}

#[derive(Serialize)]
struct Reason {
    reason: String,
    link: Option<String>,
}

/// How a run differs from an earlier one.
#[derive(Serialize)]
struct Changes {
    /// Findings and refutations that only this run has.
    appeared: Vec<String>,
    /// Those that only the earlier one has. A generated program that showed one need not have come again.
    not_seen_again: Vec<String>,
    /// Targets that came, went or changed their version, in words.
    targets: Vec<String>,
    /// Rows of the sweep whose verdict changed, in words.
    sweep: Vec<String>,
}

impl Report {
    /// The report on a run, beside an earlier one if that is given.
    pub fn new(run: &Run, findings: &[Finding], known: &KnownIssues, previous: Option<&Run>) -> Report {
        let mut gate = run.gate.clone().unwrap_or_default();
        gate.unchecked = unchecked(run, &gate);
        let new = findings.iter().filter(|finding| finding.is_new());
        let is_own_cause = |rule: &&Refutation| !rule.known && !new.clone().any(|finding| rule.explains(finding));
        let refuted = gate.refutations.iter().filter(is_own_cause).dedup_by(|a, b| a.rule.is_beside(&b.rule));
        let new_causes = new.clone().map(|it| it.id.clone()).chain(refuted.map(|it| it.id.clone())).collect_vec();
        let (verdict, headline) = judge(run, findings, new_causes.len());
        let is_found = |issue: &&crate::Issue| findings.iter().any(|it| it.known && it.id == issue.id);
        let reason = |it: &crate::Issue| (it.id.clone(), Reason { reason: it.reason.clone(), link: it.link.clone() });
        Report {
            version: RUN_FORMAT,
            verdict,
            headline,
            shard: run.shard,
            summary: run.summary.clone(),
            new_causes,
            findings: findings.iter().cloned().sorted_by_key(|it| (it.known, it.flaky)).collect(),
            reasons: known.issues.iter().filter(is_found).map(reason).collect(),
            matrix: Matrix::new(run, findings),
            changes: previous.map(|previous| Changes::between(previous, run)),
            gate,
        }
    }
}

fn judge(run: &Run, findings: &[Finding], new: usize) -> (Standing, String) {
    let count = |count: usize, what: &str| format!("{count} {what}{}", if count == 1 { "" } else { "s" });
    let fixed = run.gate.as_ref().map_or(0, |gate| gate.fixed.len());
    let has_checked = |gate: &Gate| {
        !gate.rules.is_empty()
            || gate.sweep.iter().any(|row| row.checks > 0)
            || gate.replayed.iter().any(|case| case.message.is_none())
    };
    let reasons = [(new, count(new, "new cause")), (fixed, count(fixed, "known issue") + " no longer failing")];
    let reasons = reasons.into_iter().filter(|(count, _)| *count > 0).map(|(_, reason)| reason).join(", and ");
    if !reasons.is_empty() {
        (Standing::Red, reasons)
    } else if run.progress.is_some() {
        (Standing::Incomplete, "the run did not finish".into())
    } else if run.summary.checks == 0 && findings.is_empty() && !run.gate.as_ref().is_some_and(has_checked) {
        (Standing::Incomplete, "nothing was checked".into())
    } else {
        (Standing::Green, format!("nothing new, and {}", count(run.summary.known_findings.len(), "known finding")))
    }
}

/// All that a reader might otherwise take for passed.
fn unchecked(run: &Run, gate: &Gate) -> Vec<String> {
    let summary = &run.summary;
    let mut notes = summary.left_out.iter().map(|it| format!("{}: {}", it.target, it.reason)).collect_vec();
    notes.extend(gate.unchecked.iter().cloned());
    let cases =
        gate.replayed.iter().filter_map(|it| Some(format!("{} on {}: {}", it.file, it.target, it.message.as_ref()?)));
    notes.extend(cases);
    let idle = summary.targets.iter().filter(|it| it.programs.is_empty()).map(|it| &it.target).join(", ");
    let unsupported: u64 = summary.targets.iter().map(|it| it.count(|verdict| verdict == Verdict::Unsupported)).sum();
    let unspecified: u64 = summary.targets.iter().map(|it| it.checks.unspecified).sum();
    let counted = [
        (!idle.is_empty(), format!("no generated program reached {idle}")),
        (unsupported > 0, format!("{unsupported} generated programs that a target does not support")),
        (unspecified > 0, format!("{unspecified} results that the contract leaves open")),
        (summary.unexamined > 0, format!("{} failures that were not reduced", summary.unexamined)),
        (run.shard.count > 1, format!("the other shards: this is only {}", run.shard)),
        (run.progress.is_some(), "the rest of the run, which did not finish".into()),
    ];
    notes.extend(counted.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note));
    notes
}

impl Changes {
    fn between(before: &Run, now: &Run) -> Changes {
        let [ids_before, ids] = [before, now].map(|run| {
            let Summary { new_findings, known_findings, flaky_findings, .. } = &run.summary;
            let refuted = run.gate.iter().flat_map(|gate| &gate.refutations).map(|refutation| &refutation.id);
            new_findings.iter().chain(known_findings).chain(flaky_findings).chain(refuted).unique().collect_vec()
        });
        let only = |ids: &[&String], others: &[&String]| {
            ids.iter().filter(|id| !others.contains(id)).map(|id| id.to_string()).collect()
        };
        let [versions_before, versions] = [before, now].map(|run| {
            run.summary.targets.iter().map(|it| (&it.target, &*it.compiler_version)).collect::<BTreeMap<_, _>>()
        });
        let changed = |target: &&String| {
            let [old, new] = [&versions_before, &versions].map(|all| all.get(target).copied().unwrap_or("not run"));
            (old != new).then(|| format!("{target}: {old}, now {new}"))
        };
        let [rows_before, rows] = [before, now].map(|run| {
            let rows = run.gate.iter().flat_map(|gate| &gate.sweep);
            rows.map(|row| ((&row.op, &row.ty, &row.target), row.verdict)).collect::<BTreeMap<_, _>>()
        });
        // Which inputs were drawn decides between the verdicts that pass.
        let kind = |verdict: Verdict| (verdict == Verdict::Unsupported, verdict.is_finding());
        let turned = |(key @ (op, ty, target), &new): (&(_, _, _), _)| {
            let old = *rows_before.get(key).filter(|&&old| kind(old) != kind(new))?;
            Some(format!("{op} on {ty}, {target}: {old}, now {new}"))
        };
        Changes {
            appeared: only(&ids, &ids_before),
            not_seen_again: only(&ids_before, &ids),
            targets: versions.keys().merge(versions_before.keys()).dedup().filter_map(changed).collect(),
            sweep: rows.iter().filter_map(turned).collect(),
        }
    }
}
