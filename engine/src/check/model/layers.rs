//! Judges each op of a model on the inputs that the runtime really gave it. That shows faults which are below the noise of
//! the whole, as they are in `bf16` and `int8`.
//!
//! Making every result an output changes what a compiler fuses, keeps and rounds. So an op is blamed only if it is also
//! wrong when it runs alone.

use super::cut::{Bench, Fault};
use super::graph::{Graph, Values, is_numbers};
use super::matching::{distance, gap, reals, size};
use crate::compare::Comparison;
use crate::records::Layer;
use itertools::Itertools;
use lockstep_ir::{Column, Literal, Results, Table, Value};
use lockstep_judge::{Share, Tally, Trial};
use lockstep_targets::{Execution, Exposed};
use std::collections::BTreeMap;

/// What came of the ops of one call.
#[derive(Default)]
pub struct OpByOp {
    /// The counts of those that are right.
    pub tally: Tally,
    /// How many ops there are.
    pub count: usize,
    /// How many more read a list or a variable, and so cannot run alone.
    pub joined: usize,
    /// Each op that was not judged, and why.
    pub unjudged: Vec<(usize, String)>,
    /// The ops that are wrong among the others, whether or not they are alone.
    pub suspects: Vec<usize>,
    /// The worst of those that are wrong alone.
    pub fault: Option<Fault>,
    /// The error of each by its position, if that was asked for.
    pub layers: BTreeMap<usize, Layer>,
}

/// One op on the runtime's inputs, and what the runtime made of them.
struct Step {
    trial: Trial,
    results: Results,
    comparison: Comparison,
}

impl Step {
    /// By our policy, an op is not wrong for its model if no element is off by more than a few roundings of the usual size
    /// in its result. The tails of library functions often are outside their budgets, where they are all but zero.
    fn is_wrong(&self) -> bool {
        let is_slight = |(expected, actual): (&Column, &Column)| {
            let Some(format) = expected.ty.element().float().filter(|_| expected.ty == actual.ty) else {
                return expected == actual;
            };
            let [expected, actual] = [expected, actual].map(reals);
            let limit = size(&expected) * format.unit_roundoff() * if format.width() < 32 { 1.0 } else { 128.0 };
            expected.iter().zip(&actual).all(|(&a, &b)| gap(a, b) <= limit)
        };
        let mut results = self.trial.expected.values.columns.iter().zip(&self.results.values.columns);
        self.comparison.verdict().is_finding() && (self.trial.expected.traps[0].is_some() || !results.all(is_slight))
    }
}

impl Bench<'_, '_> {
    /// An error says why no op could be judged.
    pub fn op_by_op(
        &mut self,
        graph: &Graph,
        arguments: &[Literal],
        file: Option<&Exposed>,
        is_measured: bool,
    ) -> anyhow::Result<Result<OpByOp, String>> {
        let constants = graph.tensors().filter(|&value| graph.is_constant(value)).collect();
        let Some(mut values) = self.reference(graph, constants, arguments) else {
            return Ok(Err("the reference cannot compute its constants".into()));
        };
        let exposed = file.map_or_else(|| graph.activations(), |file| file.values.clone());
        let program = graph.returning(&exposed);
        let inputs = Table::of(&[arguments]);
        let execution = match file.zip(self.entry.target.model_reader()) {
            Some((exposed, reader)) => reader.run(&exposed.file, &program, &inputs)?,
            None => self.run(&program, &inputs)?,
        };
        drop(inputs);
        match row_of(execution) {
            Ok(row) => values.extend(exposed.into_iter().zip(row).filter(|(value, _)| !graph.is_constant(*value))),
            Err(why) => return Ok(Err(why)),
        }

        let is_fed = |value: Value| {
            is_numbers(&graph.function()[value])
                || graph.producer(value).is_some_and(|at| graph.is_source(&graph.ops()[at]) && graph.is_constant(value))
        };
        let ops = graph.activations().into_iter().filter_map(|value| graph.producer(value)).dedup();
        let (ops, joined): (Vec<_>, Vec<_>) = ops.partition(|&at| graph.ops()[at].reads().all(is_fed));
        let mut all = OpByOp { count: ops.len(), joined: joined.len(), ..OpByOp::default() };
        for (done, &at) in ops.iter().enumerate() {
            self.worker.step(&format!("judging op {} of {}", done + 1, ops.len()))?;
            match self.step(graph, at, &values, &values) {
                Ok(step) if step.is_wrong() => all.suspects.push(at),
                step => all.add(graph, at, step, is_measured),
            }
        }
        self.try_suspects(graph, &values, &mut all, is_measured)?;
        Ok(Ok(all))
    }

    /// Runs them all at once with no edge between them, and then alone those that are still wrong.
    fn try_suspects(
        &mut self,
        graph: &Graph,
        values: &Values,
        all: &mut OpByOp,
        is_measured: bool,
    ) -> anyhow::Result<()> {
        let Some(apart) = graph.piece(&all.suspects, values, true) else { return Ok(()) };
        let again = row_of(self.run(&apart.program, &apart.inputs)?).unwrap_or_default();
        let again: Values = apart.results.into_iter().zip(again).collect();
        let mut wrong = Vec::new();
        for at in all.suspects.clone() {
            let step = self.step(graph, at, values, &again);
            wrong.extend(step.iter().filter(|step| step.is_wrong()).map(|step| (step.comparison.verdict(), at)));
            all.add(
                graph,
                at,
                step.map_err(|_| "it is wrong once its values are exposed, and does not run alone".into()),
                is_measured,
            );
        }
        for (_, at) in wrong.into_iter().sorted_by_key(|&(verdict, at)| (std::cmp::Reverse(verdict), at)) {
            if let Some(fault) = self.fault_of(graph, &[at], values)?.filter(|it| it.comparison.actual.is_ok()) {
                all.fault = Some(self.inside_loop(graph, at, values, &fault.comparison)?.unwrap_or(fault));
                break;
            }
            all.unjudged.push((at, "it is wrong only while its values are exposed".into()));
        }
        Ok(())
    }

    fn step(&self, graph: &Graph, at: usize, operands: &Values, results: &Values) -> Result<Step, String> {
        let hidden = "the runtime does not show all its values";
        let piece = graph.piece(&[at], operands, true).ok_or(hidden)?;
        let row: Vec<_> =
            piece.results.iter().map(|value| results.get(value).cloned()).collect::<Option<_>>().ok_or(hidden)?;
        let trial = piece.into_trial(self.entry.target.contract(0))?;
        let results = Results { values: Table::of(&[&row]), traps: vec![None] };
        Ok(Step { comparison: Comparison::of_model(&trial, Ok(results.clone())), trial, results })
    }
}

fn row_of(execution: Execution) -> Result<Vec<Literal>, String> {
    match execution {
        Ok(results) if results.traps[0].is_none() => Ok(results.values.row(0)),
        Ok(results) => Err(format!("it ends in a {}", results.outcome(0))),
        Err(failure) => Err(failure.to_string()),
    }
}

impl OpByOp {
    fn add(&mut self, graph: &Graph, at: usize, step: Result<Step, String>, is_measured: bool) {
        let is_wrong = step.as_ref().is_ok_and(Step::is_wrong);
        let Step { trial, results, comparison } = match step {
            Ok(step) => step,
            Err(why) => {
                let results = graph.function().types_of(&graph.ops()[at].results);
                self.tally.elements.unjudged += results.map(|ty| ty.count().max(1) as u64).sum::<u64>();
                return self.unjudged.push((at, why));
            }
        };
        let tally = comparison.judgement.tally;
        if !is_wrong {
            self.tally += Tally { legal: tally.legal + tally.wrong, wrong: 0, ..tally };
        }
        if !is_wrong && !tally.elements.reaches(Share::ENOUGH) {
            let open = "its results are empty, NaN or left open by the contract";
            self.unjudged.push((at, if tally.elements.unjudged == 0 { open } else { "the bound was lost" }.into()));
        }
        if is_measured && let Some(noise) = trial.noise(0)[0] {
            let [expected, actual] = [&trial.expected, &results].map(|it| reals(&it.values.columns[0]));
            let [error, noise] = [distance(&expected, &actual), noise].map(|it| Layer::relative(it, size(&expected)));
            self.layers.insert(at, Layer { place: graph.place(at), error, noise, saturated: None, is_wrong });
        }
    }
}
