//! Judges a model on one target: as it ships, and then op by op or cut down, as far as that tells more.

use super::cut::{Bench, Fault};
use super::graph::Graph;
use super::layers::OpByOp;
use crate::check::cases::CaseFunction;
use crate::compare::Comparison;
use crate::pipeline::Worker;
use crate::records::{Evidence, Record};
use itertools::Itertools;
use lockstep_interp::replicas;
use lockstep_ir::{Literal, Results, Table};
use lockstep_judge::{Share, Tally, Tier, Trial, Verdict};
use lockstep_targets::ModelFile;
use lockstep_targets::catalog::Entry;

/// A program of so few ops is not cut down, unless it has source lines to point at.
const FEW: usize = 5;

/// One tensor function on one target that takes it.
pub struct Inspection<'a, 'w> {
    function: &'a CaseFunction,
    bench: Bench<'a, 'w>,
    /// Whether the error of each layer is wanted.
    is_measured: bool,
}

impl<'a, 'w> Inspection<'a, 'w> {
    pub fn new(function: &'a CaseFunction, entry: &'a Entry, worker: &'a mut Worker<'w>, is_measured: bool) -> Self {
        Inspection { function, bench: Bench { entry, worker }, is_measured }
    }

    /// The model's own file, if the target runs that.
    fn file(&self) -> Option<&'a ModelFile> {
        let file = self.function.shipped.as_ref()?.file.as_deref();
        file.filter(|file| file.compiler == self.bench.entry.compiler().name)
    }

    /// Runs the model unmodified, and judges its outputs.
    pub fn whole(&mut self, trial: &Trial) -> anyhow::Result<Comparison> {
        let entry = self.bench.entry;
        self.bench.worker.step(&format!("running {} on {}", self.function.file.display(), entry.label))?;
        let execution = match (self.file(), entry.target.model_reader(), &self.function.shipped) {
            (Some(file), Some(reader), Some(shipped)) if shipped.turns > 1 => {
                let row = trial.inputs.row(0);
                let calls = (0..shipped.turns)
                    .map(|turn| &row[turn * row.len() / shipped.turns..][..row.len() / shipped.turns]);
                let calls = calls.collect_vec();
                let inputs = Table::of(&calls);
                reader.run(&file.whole, &shipped.program, &inputs)?.map(in_one_row)
            }
            (Some(file), Some(reader), _) => reader.run(&file.whole, &trial.program, &trial.inputs)?,
            _ => self.bench.run(&trial.program, &trial.inputs)?,
        };
        self.bench.worker.step(&format!("judging its outputs on {}", entry.label))?;
        Ok(Comparison::of_model(trial, execution))
    }

    /// Adds to the record of the whole what its parts show. Also gives the ops at fault, if they fail by themselves.
    pub fn look_inside(
        &mut self,
        record: Record,
        trial: &Trial,
        whole: &Comparison,
    ) -> anyhow::Result<(Record, Option<Fault>)> {
        let Comparison { judgement, mode, .. } = whole;
        let is_wrong = whole.verdict().is_finding();
        let has_sources = || trial.program.ops().any(|op| self.function.case.origins.of(op.line).source.is_some());
        let is_large = self.function.shipped.is_some() || trial.program.size() > FEW || has_sources();
        let is_proved = judgement.tally.sharpness.tier < Tier::Noise && judgement.tally.elements.unjudged == 0;
        let tells_more = match whole.verdict() {
            Verdict::Unsupported | Verdict::Timeout => false,
            _ => {
                is_wrong
                    || self.function.is_model()
                    || !is_proved
                    || self.is_measured
                    || judgement.tally.elements.judged == 0
            }
        };
        if !is_large || !tells_more || *mode != 0 || replicas(&trial.program) > 1 {
            return Ok((record, None));
        }
        let graph = &Graph::of(self.function);
        let calls = &self.function.case.calls;
        let mut arguments =
            calls.get(judgement.row).map_or_else(|| trial.inputs.row(judgement.row), |it| it.inputs.clone());
        arguments.truncate(graph.function().body.arguments.len());
        let ops = match whole.actual {
            Ok(_) => self.op_by_op(graph, &arguments)?,
            Err(_) => Err(String::new()),
        };
        if !is_wrong {
            return Ok(self.with_ops(record, judgement.tally, graph, ops));
        }
        let OpByOp { fault, suspects, layers, .. } = ops.unwrap_or_default();
        // An op that is only outside its budget is seldom what has made the outputs wrong.
        let fault = match fault {
            Some(fault) if fault.comparison.verdict() == Verdict::Mismatch => Some(fault),
            fault => self
                .bench
                .cut(graph, &arguments, whole)?
                .filter(|it| it.places.len() <= FEW || suspects.is_empty())
                .or(fault),
        };
        let mut record = Record { layers: layers.into_values().collect(), ..record };
        match (&fault, suspects.first()) {
            (Some(fault), _) => {
                let own = fault.comparison.verdict();
                if own > whole.verdict() {
                    (record.verdict, record.evidence.noise_ratio) = (own.into(), None);
                }
                record.evidence.places = fault.places.clone();
                let ops = if fault.places.len() == 1 {
                    "1 op that fails alone".into()
                } else {
                    format!("{} ops that fail together", fault.places.len())
                };
                record.evidence.note(format!("it is cut down to {ops}"));
            }
            (None, Some(&first)) => {
                record.evidence.places = vec![graph.place(first)];
                record.evidence.note("this is the first op that is wrong inside the model; it is right alone");
            }
            (None, None) => record.evidence.note("no part of it fails without the rest"),
        }
        Ok((record, fault))
    }

    /// Judges the ops of a model that the reference cannot run as a whole.
    pub fn without_whole(&mut self, record: Record) -> anyhow::Result<(Record, Option<Fault>)> {
        let graph = &Graph::of(self.function);
        let arguments = &self.function.case.calls[0].inputs[..graph.function().body.arguments.len()];
        let ops = self.op_by_op(graph, arguments)?;
        let why = record.evidence.message.clone().unwrap_or_default();
        Ok(self.with_ops(
            record.saying(format!("the model as a whole is unchecked: {why}")),
            Tally::default(),
            graph,
            ops,
        ))
    }

    fn op_by_op(&mut self, graph: &Graph, arguments: &[Literal]) -> anyhow::Result<Result<OpByOp, String>> {
        let exposed = self.file().and_then(|file| file.exposed.as_ref());
        self.bench.op_by_op(graph, arguments, exposed, self.is_measured)
    }

    /// The record of a model whose outputs are not wrong, and have these counts, after its ops have been judged.
    fn with_ops(
        &self,
        mut record: Record,
        outputs: Tally,
        graph: &Graph,
        ops: Result<OpByOp, String>,
    ) -> (Record, Option<Fault>) {
        let OpByOp { tally, count, joined, unjudged, fault, layers, .. } = match ops {
            Ok(ops) => ops,
            Err(why) => {
                record.evidence.note(format!("no op is judged alone: {why}"));
                return (record, None);
            }
        };
        record.layers = layers.into_values().collect();
        if let Some(Fault { trial, comparison, places }) = &fault {
            let evidence = Evidence {
                mode: None,
                places: places.clone(),
                ..comparison.evidence(&*self.bench.entry.target, trial)
            };
            let record = Record { evidence, ..record }
                .saying("one op is wrong on the inputs that it gets, though that does not show in the outputs");
            return (record.counting(comparison.verdict(), comparison.judgement.tally), fault);
        }
        // The ops of a model file count towards its share. In MLIR text they would hide a result that is not judged.
        if self.function.shipped.is_some() && tally.checks() > 0 {
            if outputs.checks() > 0 && !outputs.elements.reaches(Share::ENOUGH) {
                record.evidence.note(format!("of its outputs, {}", outputs.elements));
            }
            let mut all = Tally { sharpness: Default::default(), ..tally };
            // Nothing has judged them if the whole has not run.
            all.elements.unjudged += if outputs.checks() == 0 { joined as u64 } else { 0 };
            all += outputs;
            record = record.counting(all.verdict(), all);
        }
        record.evidence.note(format!("{} of {count} ops are right one by one", count - unjudged.len()));
        if joined > 0 {
            record.evidence.note(format!("{joined} more read a list or a variable, and cannot run alone"));
        }
        for ((op, why), all) in
            unjudged.iter().into_group_map_by(|(at, why)| (&graph.ops()[*at].name, why)).into_iter().sorted()
        {
            record.evidence.note(format!("not judged alone: {} of {op}: {why}", all.len()));
        }
        (record, None)
    }
}

/// The results of calls in turn, as those of one.
fn in_one_row(results: Results) -> Results {
    let row = (0..results.values.rows).flat_map(|turn| results.values.row(turn)).collect_vec();
    let trap = results.traps.iter().flatten().next().copied();
    Results { values: Table::of(&[&row]), traps: vec![trap] }
}
