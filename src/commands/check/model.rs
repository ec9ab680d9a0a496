//! `lockstep check` on a `.tflite` file or a GraphDef.

use super::{check, file_finding, status_of};
use crate::commands::source::{Subject, called_with};
use crate::commands::{Context, Status};
use crate::compare::{Comparison, compare};
use crate::files::read_bytes;
use crate::ledger::Ledger;
use crate::ml::model::{Format, Model};
use crate::ml::steps::{self, Trace};
use anyhow::Context as _;
use lockstep_interp::{Contract, Liberties, MAX_STEPS, Tally, Trial, Verdict};
use lockstep_ir::{Call, Case, Literal, Outcome, Table};
use lockstep_reports::{Difference, Record, Shown};
use lockstep_targets::Failure;
use lockstep_targets::catalog::Entry;
use std::path::Path;

/// A model of up to this many ops is also judged as a whole, which shows what only its fused ops get wrong.
const MAX_SHALLOW_OPS: usize = 32;

/// A tensor with more elements than this is shown by its type alone.
const MAX_SHOWN: usize = 16;

pub fn run(
    file: &Path,
    format: Format,
    arguments: &[Literal],
    mut ledger: Option<&mut Ledger>,
    context: &mut Context,
) -> anyhow::Result<Status> {
    let (model, subject, targets) = match open(file, format, arguments, context) {
        Ok(opened) => opened,
        Err(error) => return context.refuse(file, None, format!("{error:#}")),
    };
    let (tensor, scalar): (Vec<_>, Vec<_>) = targets.into_iter().partition(|entry| entry.target.ml_probe().is_some());
    let mut status = check(&subject, &scalar, ledger.as_deref_mut(), context, Context::report)?;
    for entry in &tensor {
        let mut survey = Survey::default();
        survey.model(&model, &subject.case.inputs(), entry, context)?;
        let (verdict, tally) = (survey.verdict(), survey.tally);
        let mut record = Record {
            file: Some(file.display().to_string()),
            target: Some(entry.label.clone()),
            checks: Some(tally),
            liberties: survey.liberties.names(),
            ..Record::new(verdict).saying(survey.notes.join(if verdict.is_finding() { "\n" } else { "; " }))
        };
        if let Some((trial, comparison)) = &survey.wrong {
            record.evidence.difference = first_difference(trial, comparison);
            // An op that is wrong only among the others has no case of its own.
            if let Some(ledger) = ledger.as_deref_mut()
                && let alone = compare(&mut context.sessions, &*entry.target, &[(trial, 0)])?.remove(0)
                && alone.verdict().is_finding()
            {
                file_finding(&mut record, (trial, &alone), entry, &tensor, ledger, context)?;
            }
        }
        context.report(&record)?;
        status = status.max(status_of(&record, verdict, tally));
    }
    Ok(status)
}

/// The model, its whole program with one call, and the targets to run it on.
fn open<'a>(
    file: &'a Path,
    format: Format,
    arguments: &[Literal],
    context: &mut Context,
) -> anyhow::Result<(Model, Subject<'a>, Vec<Entry>)> {
    let (bytes, own) = (read_bytes(file)?, [format.targets()]);
    let (readers, targets) = (context.selector.select(&own)?.required()?.ready, context.select_for_case(&own)?.ready);
    let model = Model::read(readers[0].target.ml_probe().context("no target reads it")?, format, bytes)?;
    let case = Case { program: model.whole.clone(), ..Case::default() };
    let mut case = called_with(case, arguments).map_err(|error| anyhow::anyhow!(error.message))?;
    if case.calls.is_empty() {
        let inputs = model.sample(Contract::of_dialect(&model.whole))?.row(0);
        case.calls.push(Call { inputs, expect: None, line: 0 });
    }
    Ok((model, Subject { file, case }, targets))
}

/// What is known of one model on one target.
#[derive(Default)]
struct Survey {
    worst: Option<Verdict>,
    tally: Tally,
    liberties: Liberties,
    notes: Vec<String>,
    /// The first finding.
    wrong: Option<(Trial, Comparison)>,
}

impl Survey {
    fn verdict(&self) -> Verdict {
        self.wrong.as_ref().map(|(_, comparison)| comparison.verdict()).or(self.worst).unwrap_or(Verdict::Unsupported)
    }

    fn model(&mut self, model: &Model, inputs: &Table, entry: &Entry, context: &mut Context) -> anyhow::Result<()> {
        let contract = entry.target.compiler().contract;
        let exposed = model.run(&mut context.sessions, entry, true, inputs)?;
        let results = exposed.as_ref().ok().filter(|results| results.traps[0].is_none());
        match (results, &exposed) {
            (Some(results), _) => self.ops(model, &Trace::new(&model.exposed, inputs, &results.values), contract),
            (None, Ok(results)) => self.notes.push(format!("no op is judged: it ends in a {}", results.outcome(0))),
            (None, Err(Failure::Unsupported(_))) => {}
            (None, Err(failure)) => self.notes.push(format!("no op is judged: {failure}")),
        }
        if self.wrong.is_some() || results.is_some() && model.whole.size() > MAX_SHALLOW_OPS {
            return Ok(());
        }
        match Trial::new(model.whole.clone(), inputs.clone(), contract, MAX_STEPS) {
            Ok(trial) => {
                let comparison = Comparison::new(&trial, 0, model.run(&mut context.sessions, entry, false, inputs)?);
                let outcome = comparison.message().unwrap_or(comparison.verdict().to_string());
                self.notes.push(format!("the model as a whole: {outcome}"));
                self.add(trial, comparison);
            }
            Err(why) => self.notes.push(format!("the model as a whole is unchecked: {why}")),
        }
        Ok(())
    }

    fn ops(&mut self, model: &Model, trace: &Trace, contract: &'static Contract) {
        let (ops, mut wrong, mut unchecked) = (trace.ops(), Vec::new(), Vec::new());
        for (op, number) in ops.iter().zip(1..) {
            match trace.step(op, contract) {
                Ok((trial, results)) => {
                    let comparison = steps::judge(&trial, results, contract);
                    wrong.extend(comparison.verdict().is_finding().then_some((op, number)));
                    self.add(trial, comparison);
                }
                Err(why) => unchecked.push(format!("op {number}, {}: {why}", op.name)),
            }
        }
        if let Some((op, number)) = wrong.first() {
            let name = op.results.first().and_then(|&result| model.name(result)).unwrap_or_default();
            self.notes.push(format!("the first wrong op is op {number}, {}, which gives {name:?}", op.name));
        }
        let (count, judged) = (ops.len(), ops.len() - unchecked.len());
        self.notes.push(format!("{judged} of {count} ops judged on the runtime's own inputs, {} wrong", wrong.len()));
        self.notes.extend(unchecked.first().map(|first| format!("the first unchecked is {first}")));
    }

    fn add(&mut self, trial: Trial, comparison: Comparison) {
        self.tally += comparison.judgement.tally;
        self.liberties |= comparison.judgement.liberties;
        self.worst = self.worst.max(Some(comparison.verdict()));
        if self.wrong.is_none() && comparison.verdict().is_finding() {
            self.wrong = Some((trial, comparison));
        }
    }
}

/// The first wrong element, since a layer has too many to show. Its position stands where its type would.
fn first_difference(trial: &Trial, comparison: &Comparison) -> Option<Difference> {
    let (expected, actual) = (&trial.expected.outcome(0), comparison.actual.as_ref().ok()?);
    let outline = |value: &Literal| match value.ty.count() {
        0..=MAX_SHOWN => Shown::values(std::slice::from_ref(value)).remove(0),
        _ => Shown { ty: value.ty.to_string(), value: "...".into(), hex: None },
    };
    let has_its_types =
        |values: &[Literal]| values.iter().zip(&trial.expected.values.columns).all(|(a, b)| a.ty == b.ty);
    let place = trial.first_wrong(0, actual).filter(|_| matches!(actual, Outcome::Values(it) if has_its_types(it)));
    let show = |outcome: &Outcome| match (outcome, place) {
        (Outcome::Values(values), Some((result, index))) => {
            let (ty, bits) = (&values[result].ty, values[result].element(index));
            let (value, hex) = (ty.element().decimal(bits), Some(ty.element().hex(bits)));
            vec![Shown { ty: format!("element {index} of {ty}"), value, hex }]
        }
        (Outcome::Values(values), None) => values.iter().map(outline).collect(),
        (trap, _) => Shown::outcome(trap),
    };
    let input = trial.inputs.row(0).iter().map(outline).collect();
    Some(Difference { input, expected: show(expected), allowed: None, actual: show(actual) })
}
