//! `lockstep eval`.

use super::source::{Arrays, Subject, for_each_subject};
use super::{Context, Status};
use lockstep_interp::{Contract, Evaluator, Trial, contract, has_tensors};
use lockstep_ir::Outcome;
use lockstep_reports::{Difference, Record, Shown};
use std::path::PathBuf;

/// How many generated inputs are shown for a case that has none of its own.
const GENERATED_ROWS: usize = 4;

/// The values of a call are left out when one is larger than this.
const MAX_SHOWN_ELEMENTS: usize = 256;

#[derive(clap::Args)]
pub struct Arguments {
    /// Case files, or folders of them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    arrays: Arrays,
}

pub fn run(arguments: &Arguments, context: &mut Context) -> anyhow::Result<Status> {
    context.selector.named(&context.requested)?;
    for_each_subject(&arguments.paths, &arguments.arrays.read()?, context, |subject, context| {
        if has_tensors(&subject.case.program) {
            return evaluate_tensors(subject, context);
        }
        let trial = match subject.trial(contract_for(subject, context)) {
            Ok(trial) => trial,
            Err(why) => return context.report(&subject.unsupported(&why)).map(|()| Status::Unchecked),
        };
        let mut status = Status::Clean;
        for row in
            0..if subject.case.calls.is_empty() { trial.inputs.rows.min(GENERATED_ROWS) } else { trial.inputs.rows }
        {
            let failure = broken_expectation(subject, &trial, row);
            status = status.max(if failure.is_some() { Status::Finding } else { Status::Clean });
            context.report(&failure.unwrap_or_else(|| passed(subject, &trial, row)))?;
        }
        Ok(status)
    })
}

/// A tensor program runs under its dialect's contract, and may check itself with `check` ops.
fn evaluate_tensors(subject: &Subject, context: &Context) -> anyhow::Result<Status> {
    let program = &subject.case.program;
    let contract = Contract::of_dialect(program).without(context.forbidden);
    let evaluation = match Evaluator::new(&subject.case).evaluate(program.entry_index(), Some(contract)) {
        Ok(evaluation) => evaluation,
        Err(refusal) => return context.report_refusal(subject.file, subject.record(""), refusal),
    };
    for (row, (inputs, outcome)) in evaluation.calls.iter().enumerate() {
        let results = if let Outcome::Values(values) = outcome { &values[..] } else { &[] };
        let is_short = inputs.iter().chain(results).all(|value| value.ty.count() <= MAX_SHOWN_ELEMENTS);
        let (arguments, results) = is_short.then(|| (Shown::values(inputs), Shown::outcome(outcome))).unzip();
        context.report(&Record { arguments, results, ..at_row(subject, row, "pass") })?;
    }
    Ok(Status::Clean)
}

/// The contract of the first target named, which need not be able to run.
fn contract_for(subject: &Subject, context: &Context) -> &'static Contract {
    let patterns = context.patterns(&subject.case.targets);
    let named = context.selector.named(&patterns).ok().filter(|_| !patterns.is_empty());
    named.map_or(&contract::MLIR, |entries| entries[0].target.compiler().contract)
}

fn at_row(subject: &Subject, row: usize, verdict: &str) -> Record {
    let record = subject.record(verdict);
    Record { line: subject.case.calls.get(row).map(|call| call.line).or(record.line), ..record }
}

fn passed(subject: &Subject, trial: &Trial, row: usize) -> Record {
    let (arguments, results) = (Shown::values(&trial.inputs.row(row)), Shown::outcome(&trial.expected.outcome(row)));
    let mut record = Record { arguments: Some(arguments), results: Some(results), ..at_row(subject, row, "pass") };
    record.evidence.message = trial.describe_allowed(row).map(|allowed| format!("the contract allows {allowed}"));
    record
}

/// The record for a row whose `EXPECT` the reference does not allow.
pub fn broken_expectation(subject: &Subject, trial: &Trial, row: usize) -> Option<Record> {
    let expected = subject
        .case
        .calls
        .get(row)?
        .expect
        .as_ref()
        .filter(|expected| trial.judge_outcome(row, expected).verdict.is_finding())?;
    let mut record = at_row(subject, row, "fail").saying("the reference does not allow what EXPECT says");
    record.evidence.difference = Some(Difference {
        input: Shown::values(&trial.inputs.row(row)),
        expected: Shown::outcome(expected),
        allowed: trial.describe_allowed(row),
        actual: Shown::outcome(&trial.expected.outcome(row)),
    });
    Some(record)
}
