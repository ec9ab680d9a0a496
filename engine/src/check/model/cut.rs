//! Cuts a model down around a fault.
//!
//! Runs of neighbouring ops are taken out, and what they gave is fed in as the reference computed it. The ops that are left
//! keep their edges, so a compiler can still fuse them.

use super::graph::{Graph, Values, is_numbers};
use crate::compare::Comparison;
use crate::pipeline::Worker;
use crate::records::Place;
use itertools::Itertools;
use lockstep_interp::MAX_STEPS;
use lockstep_ir::{Literal, Table, Value};
use lockstep_judge::Trial;
use lockstep_targets::catalog::Entry;
use lockstep_targets::{Execution, Job};

/// How many pieces are tried. A fault that needs a few ops takes about three for each halving.
const MAX_TRIES: usize = 300;

/// How many rounds of a loop are tried.
const MAX_ROUNDS: usize = 64;

/// Some ops that go wrong without the rest of their model.
pub struct Fault {
    pub trial: Trial,
    pub comparison: Comparison,
    pub places: Vec<Place>,
}

/// One target, at work on the pieces of a model.
pub struct Bench<'a, 'w> {
    pub entry: &'a Entry,
    pub worker: &'a mut Worker<'w>,
}

impl Bench<'_, '_> {
    pub fn run(&mut self, program: &lockstep_ir::Program, inputs: &Table) -> anyhow::Result<Execution> {
        Ok(self.worker.sessions.run(&*self.entry.target, &[Job { program, inputs, mode: 0 }])?.remove(0))
    }

    /// What the reference computes for some values of a graph.
    pub fn reference(&self, graph: &Graph, wanted: Vec<Value>, arguments: &[Literal]) -> Option<Values> {
        let inputs = Table::of(&[arguments]);
        let trial = Trial::new(graph.returning(&wanted), inputs, self.entry.target.contract(0), MAX_STEPS).ok()?;
        let computed = wanted.into_iter().zip(trial.expected.values.row(0));
        let given = graph.function().body.arguments.iter().copied().zip(arguments.iter().cloned());
        trial.expected.traps[0].is_none().then(|| computed.chain(given).collect())
    }

    /// The ops at some positions, if they are wrong by themselves.
    pub fn fault_of(&mut self, graph: &Graph, positions: &[usize], values: &Values) -> anyhow::Result<Option<Fault>> {
        let trial =
            graph.piece(positions, values, false).and_then(|it| it.into_trial(self.entry.target.contract(0)).ok());
        let Some(trial) = trial else { return Ok(None) };
        let comparison = Comparison::of_model(&trial, self.run(&trial.program, &trial.inputs)?);
        let places = || positions.iter().map(|&at| graph.place(at)).collect();
        Ok(comparison.verdict().is_finding().then(|| Fault { trial, comparison, places: places() }))
    }

    /// The fewest ops that it finds to fail as the whole does.
    pub fn cut(&mut self, graph: &Graph, arguments: &[Literal], whole: &Comparison) -> anyhow::Result<Option<Fault>> {
        let Some(values) = self.reference(graph, graph.tensors().collect(), arguments) else { return Ok(None) };
        let mut kept = graph.ops().iter().positions(|op| !graph.is_source(op)).collect_vec();
        let mut fault = None;
        let mut tries = 0;
        let mut length = kept.len().div_ceil(2);
        while tries < MAX_TRIES && kept.len() > 1 {
            let before = kept.len();
            // Later ops go first, so that of several faults the earliest stays.
            for start in (0..kept.len()).step_by(length).rev().take(MAX_TRIES - tries) {
                self.worker.step(&format!("cutting it down: {} ops are left", kept.len()))?;
                let rest = [&kept[..start], &kept[kept.len().min(start + length)..]].concat();
                tries += 1;
                if let Some(smaller) =
                    self.fault_of(graph, &rest, &values)?.filter(|it| it.comparison.fails_like(whole))
                {
                    (kept, fault) = (rest, Some(smaller));
                }
            }
            if length == 1 && kept.len() == before {
                break;
            }
            length = length.min(kept.len()).div_ceil(2);
        }
        if fault.is_none() {
            fault = self.fault_of(graph, &kept, &values)?.filter(|it| it.comparison.fails_like(whole));
        }
        match (&kept[..], fault) {
            (&[only], Some(fault)) => {
                Ok(Some(self.inside_loop(graph, only, &values, &fault.comparison)?.unwrap_or(fault)))
            }
            (_, fault) => Ok(fault),
        }
    }

    /// If an op is a loop, cuts down the first of its rounds that fails by itself.
    pub fn inside_loop(
        &mut self,
        graph: &Graph,
        at: usize,
        values: &Values,
        whole: &Comparison,
    ) -> anyhow::Result<Option<Fault>> {
        let Some((round, outer)) = graph.round_of(at).filter(|(it, _)| it.entry().parameters().all(is_numbers)) else {
            return Ok(None);
        };
        let op = &graph.ops()[at];
        let literal = |value: &Value| {
            values.get(value).or_else(|| graph.ops()[graph.producer(*value)?].as_any_constant()).cloned()
        };
        let [carried, outer, last] =
            [&op.operands[..], &outer, &op.results].map(|all| all.iter().map(literal).collect::<Option<Vec<_>>>());
        let (Some(mut carried), Some(outer)) = (carried, outer) else { return Ok(None) };
        for _ in 0..MAX_ROUNDS {
            let arguments = [&carried[..], &outer].concat();
            let inputs = Table::of(&[&arguments]);
            let trial = Trial::new(round.clone(), inputs, self.entry.target.contract(0), MAX_STEPS).ok();
            let Some(trial) = trial.filter(|it| it.expected.traps[0].is_none() && last.as_ref() != Some(&carried))
            else {
                break;
            };
            if Comparison::of_model(&trial, self.run(&round, &trial.inputs)?).fails_like(whole) {
                return self.cut(&graph.with(&round), &arguments, whole);
            }
            carried = trial.expected.values.row(0);
        }
        Ok(None)
    }
}
