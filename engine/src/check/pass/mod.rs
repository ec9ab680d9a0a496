//! `--pass`: runs real MLIR passes on a function, and compares their output with it on the reference.

mod target;

use super::cases::CaseFunction;
use super::checked::{Checked, Failed, Judged};
use super::equiv::judged;
use super::shares::Requirement;
use super::tasks::{Purpose, Tasks};
use crate::compare::compare;
use crate::pipeline::Worker;
use crate::records::Record;
use anyhow::ensure;
use itertools::Itertools;
use lockstep_interp::{Liberties, MAX_STEPS, Ops, Unsupported, facts};
use lockstep_ir::{Literal, Table};
use lockstep_judge::{Equiv, Evaluator, Trial, Verdict};
use lockstep_targets::catalog::Entry;
use lockstep_targets::{Failure, Rewrite, TargetName};
use std::sync::Arc;
use target::PassTarget;
pub use target::target_named;

/// Sampled inputs often keep a loop going until the limit of steps, which takes seconds.
const CALLS_OF_A_LOOP: usize = 4;

/// Past this many elements in a tensor, the allowed sets take minutes and gigabytes.
const MAX_ELEMENTS: usize = 1 << 19;

/// A pipeline, and the compilers that have all its passes.
pub(super) struct Passes {
    hosts: Vec<Host>,
    forbidden: Liberties,
}

struct Host {
    target: PassTarget,
    /// The same, under its name.
    entry: Entry,
    /// The chosen targets of this compiler, which all have the same passes.
    labels: Vec<TargetName>,
}

/// What the passes did with one function.
struct Rewritten {
    record: Record,
    /// The arguments of each replica on which their output is wrong.
    wrong_on: Option<Vec<Vec<Literal>>>,
}

impl Passes {
    pub fn find(passes: &str, tasks: &mut Tasks) -> anyhow::Result<Arc<Passes>> {
        let workspace = tasks.workspace;
        tasks.depend_on_setting(passes);
        let is_host = |it: &&Entry| it.target.pass_runner().is_some() && it.name.arch() == std::env::consts::ARCH;
        let own = workspace.selector.entries().iter().filter(is_host).map(|it| it.name.to_string()).collect_vec();
        let patterns = if workspace.requested.is_empty() { &own } else { &workspace.requested };
        ensure!(!patterns.is_empty(), "no compiler of this Lockstep runs MLIR passes");
        let selection = workspace.selector.select(patterns)?;
        if !workspace.requested.is_empty() {
            tasks.select(&[])?;
        }
        let mut hosts = Vec::new();
        let mut reasons = selection.notes();
        for first in selection.ready.iter().unique_by(|entry| entry.compiler().name) {
            let entries = selection.ready.iter().filter(|entry| entry.compiler().name == first.compiler().name);
            let labels = entries.map(|entry| entry.label.clone()).collect_vec();
            let target = PassTarget::new(first, passes);
            match target.pipeline()?.err() {
                None => hosts.push(Host { entry: Entry::new(target.clone(), false), target, labels }),
                Some(reason) => {
                    labels.iter().for_each(|label| tasks.tally.explain(label, &reason));
                    reasons.push(format!("{}: {reason}", first.compiler().name));
                }
            }
        }
        ensure!(!hosts.is_empty(), "no compiler can run `{passes}`\n{}", reasons.join("\n"));
        tasks.selection.ready.extend(hosts.iter().map(|host| host.entry.clone()));
        Ok(Passes { hosts, forbidden: workspace.settings.forbidden }.into())
    }

    /// The first compiler that can read the function runs the passes.
    pub fn check(
        &self,
        function: &CaseFunction,
        purpose: Purpose,
        worker: &mut Worker,
    ) -> anyhow::Result<Vec<Checked>> {
        let program = &function.case.program;
        if let Some(ty) = program.entry().types.iter().find(|ty| ty.count() > MAX_ELEMENTS) {
            return Ok(vec![self.declined(function, format!("{ty} has over {MAX_ELEMENTS} elements"))]);
        }
        if let Err(refusal) = Evaluator::new(&function.case).evaluate(program.entry_index(), None) {
            return Ok(vec![Judged::not_run(function, &function.file, refusal).into()]);
        }
        let mut refusals = Vec::new();
        for host in &self.hosts {
            let record =
                |verdict| Record { target: Some(host.entry.name.compiler().into()), ..function.record(verdict) };
            let rewritten = match host.target.rewrite(program)? {
                Ok(rewrite) => self.judge(function, record(Verdict::Unsupported), rewrite),
                Err(crash @ Failure::Crash(_)) => {
                    Rewritten { record: record(Verdict::Crash).saying(crash), wrong_on: None }
                }
                Err(Failure::Timeout) => Rewritten { record: record(Verdict::Timeout), wrong_on: None },
                Err(refusal) => {
                    refusals.push(refusal);
                    continue;
                }
            };
            return Ok(vec![host.triage(function, rewritten, purpose, worker)?]);
        }
        Ok(vec![self.declined(function, refusals.iter().join("; "))])
    }

    fn declined(&self, function: &CaseFunction, cause: String) -> Checked {
        let targets = self.hosts.iter().flat_map(|host| host.labels.clone()).collect();
        let judged = Judged::on_target(function.record(Verdict::Unsupported).saying(cause));
        Judged { targets, ..judged }.of(function, Requirement::Required).into()
    }

    fn judge(&self, function: &CaseFunction, record: Record, Rewrite { before, after }: Rewrite) -> Rewritten {
        let mut equiv = Equiv { forbidden: self.forbidden, ..Equiv::default() };
        if function.case.program.ops().any(|op| facts(op).is_loop) {
            equiv.calls = CALLS_OF_A_LOOP;
        }
        let compared = target::read(&after, &function.case.program).and_then(|rewritten| {
            let equivalence = equiv.compare(&function.case, &rewritten).map_err(|it| Unsupported::from(it).reason)?;
            Ok((equivalence, rewritten))
        });
        let (equivalence, rewritten) = match compared {
            Ok(compared) => compared,
            Err(cause) => {
                return Rewritten { record: record.saying(format!("in the passes' output, {cause}")), wrong_on: None };
            }
        };
        let wrong_on = equivalence.counterexample.as_ref().map(|example| example.inputs.clone());
        let mut record = judged(record, equivalence);
        if wrong_on.is_some() {
            let note = record.evidence.message.take().map(|note| note + "\n").unwrap_or_default();
            let message = format!("{note}the passes gave:\n{}", rewritten.program.to_mlir(&Ops));
            record = Record { case: Some(after), ..record.saying(message) };
        } else if before == after {
            let cause = record.evidence.message.take().map(|cause| format!("; {cause}")).unwrap_or_default();
            record = record.saying(format!("the passes changed nothing{cause}"));
        }
        Rewritten { record, wrong_on }
    }
}

impl Host {
    /// A failure is reduced on the pipeline's own target. One that the reference's results do not show, such as a value
    /// that has become undefined, is only reported.
    fn triage(
        &self,
        function: &CaseFunction,
        Rewritten { record, wrong_on }: Rewritten,
        purpose: Purpose,
        worker: &mut Worker,
    ) -> anyhow::Result<Checked> {
        let judged = Judged { targets: self.labels.clone(), ..Judged::on_target(record.clone()) };
        let judged = judged.of(function, Requirement::Required);
        if !record.verdict.is_wrong() {
            return Ok(judged.into());
        }
        let contract = self.entry.compiler().contract;
        let trial = wrong_on.map_or_else(
            || function.trial(contract),
            |rows| {
                let inputs = Table::of(&rows);
                Trial::new(function.case.program.clone(), inputs, contract, MAX_STEPS)
            },
        );
        if let Ok(trial) = &trial
            && let comparison = &compare(worker.sessions, &*self.entry.target, &[(trial, 0)])?[0]
            && comparison.verdict().is_finding()
        {
            return Checked::triaged(
                judged,
                vec![Failed { trial, comparison, record }],
                &self.entry,
                &[],
                purpose,
                worker,
            );
        }
        Ok(judged.into())
    }
}
