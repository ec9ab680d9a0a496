//! Compares a converted model with its source, layer by layer.

use super::graph::Graph;
use super::matching::{Counterparts, distance, gap, reals, size};
use super::unquantized::{is_lossy, unquantized};
use crate::check::cases::CaseFunction;
use crate::records::{Layer, Record, WrongElements};
use fastrand::Rng;
use itertools::Itertools;
use lockstep_interp::{Contract, Liberty, MAX_STEPS, Refusal};
use lockstep_ir::{Case, Column, Error, Float, Op, Program, Table, Type, Value};
use lockstep_judge::{Share, Sharpness, Tally, Tier, Trial, Verdict};
use std::collections::HashSet;

/// How many runs predict the noise of quantization.
const RUNS: usize = 12;

/// By our policy, an error is wrong at this many times the noise.
const LIMIT: f64 = 5.0;

/// Saturation inside a model is wrong only if it also changes this part of a layer. Every calibration clips a few outliers.
const GROSS: f64 = 0.1;

/// A layer tells nothing if the elements that differ are this small a part of its size.
const MASKED: f64 = 0.01;

/// The converted function, with its parameters and results in the order of its source's, and as floats where those are.
pub fn adapted(converted: &CaseFunction, source: &CaseFunction) -> CaseFunction {
    let mut program = converted.case.program.clone();
    let entry = program.entry_index();
    let function = &mut program.functions[entry];
    let [ours, theirs] = [converted, source].map(|it| &it.case.origins);
    let model = source.case.program.entry();
    let mut last = function.body.ops.pop().unwrap_or(Op::new("func.return", &[], &[]));
    let arguments =
        in_order(function, &function.body.arguments, &ours.parameters, &theirs.parameters, model.parameters());
    let results = in_order(function, &last.operands, &ours.results, &theirs.results, model.results.iter());
    (function.body.arguments, last.operands) = (arguments, results.into());
    (function.parameter_attributes, function.result_attributes) = Default::default();

    let real = |ty: &Type, wanted: &Type| {
        let is_needed = ty.quantization().is_some() && wanted.element().is_float();
        is_needed.then(|| Type::tensor(&[], ty.expressed()).with_sizes(ty.sizes()))
    };
    for (at, wanted) in model.parameters().enumerate().take(function.body.arguments.len()) {
        let stored = function.body.arguments[at];
        if let Some(ty) = real(&function[stored], wanted) {
            function.body.arguments[at] = function.new_value(ty);
            function.body.ops.insert(0, Op::new("tfl.quantize", &[function.body.arguments[at]], &[stored]));
        }
    }
    for (result, wanted) in last.operands.iter_mut().zip(&model.results) {
        if let Some(ty) = real(&function[*result], wanted) {
            let stored = std::mem::replace(result, function.new_value(ty));
            function.body.ops.push(Op::new("tfl.dequantize", &[stored], &[*result]));
        }
    }
    function.results = function.types_of(&last.operands).cloned().collect();
    function.body.ops.push(last);
    let shipped = converted.shipped.clone().map(|shipped| super::Shipped { program: program.clone(), ..shipped });
    CaseFunction { file: converted.file.clone(), case: Case { program, ..converted.case.clone() }, shipped }
}

/// Some values in the order of those that are wanted: by their names, or else by their shapes, if either tells them apart.
fn in_order<'a>(
    function: &lockstep_ir::Function,
    values: &[Value],
    names: &[String],
    wanted_names: &[String],
    wanted_types: impl Iterator<Item = &'a Type>,
) -> Vec<Value> {
    let named =
        |wanted: &String| Some(*values.iter().zip(names).filter(|(_, name)| *name == wanted).exactly_one().ok()?.0);
    let shaped = |wanted: &Type| {
        let fits = |value: &&Value| {
            function[**value].shape_fits(wanted) && function[**value].expressed() == wanted.expressed()
        };
        values.iter().filter(fits).exactly_one().ok().copied()
    };
    let orders: [Option<Vec<_>>; 2] = [wanted_names.iter().map(named).collect(), wanted_types.map(shaped).collect()];
    orders
        .into_iter()
        .flatten()
        .find(|order| order.len() == values.len() && order.iter().all_unique())
        .unwrap_or(values.into())
}

/// A program on the reference, returning its outputs and then what each layer gives.
struct Exposure {
    graph: Graph,
    values: Vec<Value>,
    outputs: usize,
    trial: Trial,
}

impl Exposure {
    fn new(function: &CaseFunction, inputs: Table) -> Result<Exposure, Refusal> {
        let graph = Graph::of(function);
        let outputs = graph.function().body.yielded();
        let values = [outputs, &graph.activations()].concat();
        let trial = run(graph.returning(&values), inputs)?;
        Ok(Exposure { outputs: outputs.len(), graph, values, trial })
    }

    fn columns(&self) -> &[Column] {
        &self.trial.expected.values.columns
    }

    /// The position among the columns of each layer, and that of its op.
    fn layers(&self) -> impl Iterator<Item = (usize, usize)> {
        let values = self.values.iter().enumerate().skip(self.outputs);
        values.filter_map(|(at, &value)| Some((at, self.graph.producer(value)?)))
    }

    /// The first op that no layer which agrees with the source depends on.
    fn first_to_differ(&self, agreeing: impl Iterator<Item = usize>) -> Option<usize> {
        let mut cleared: HashSet<usize> = agreeing.collect();
        for (at, op) in self.graph.ops().iter().enumerate().rev() {
            if cleared.contains(&at) {
                cleared.extend(op.reads().filter_map(|value| self.graph.producer(value)));
            }
        }
        self.layers().map(|(_, op)| op).find(|op| !cleared.contains(op))
    }
}

fn run(program: Program, inputs: Table) -> Result<Trial, Refusal> {
    let contract = Contract::of_dialect(&program);
    let line = program.entry().line;
    let trial = Trial::run(program, inputs, contract, MAX_STEPS)?;
    match trial.expected.traps.iter().flatten().next() {
        Some(trap) => {
            Err(lockstep_interp::Unsupported { line, reason: format!("it ends in a trap {}", trap.name()) }.into())
        }
        None => Ok(trial),
    }
}

/// A source and what was made of it, on the same inputs.
pub struct Conversion {
    source: Exposure,
    converted: Exposure,
    counterparts: Counterparts,
}

/// How the disturbed runs of one value differ from the run without errors.
#[derive(Clone, Copy, Default)]
struct Noise {
    squares: f64,
    worst: f64,
}

impl Conversion {
    /// Whether the conversion rounds what its source does not, so that no contract could hold it.
    pub fn is_quantizing(source: &CaseFunction, converted: &CaseFunction) -> bool {
        is_lossy(&converted.case.program) && !is_lossy(&source.case.program)
    }

    /// The converted function has been [`adapted`].
    pub fn new(source: &CaseFunction, converted: &CaseFunction, inputs: Table) -> Result<Conversion, Refusal> {
        let entry = converted.case.program.entry();
        let given = inputs.columns.iter().map(|column| &column.ty);
        if given.len() != entry.parameters().len() || !given.clone().zip(entry.parameters()).all(|(a, b)| a.fits(b)) {
            let message = format!(
                "it takes ({}), but the original takes ({})",
                entry.parameters().join(", "),
                given.format(", ")
            );
            return Err(Refusal::Invalid(Error { line: entry.line, message }));
        }
        // The inputs may be a model's weights, so only the source keeps them.
        let mut converted = Exposure::new(converted, inputs)?;
        let none = Table { rows: converted.trial.inputs.rows, columns: Vec::new() };
        let source = Exposure::new(source, std::mem::replace(&mut converted.trial.inputs, none))?;
        Ok(Conversion { counterparts: Counterparts::new(source.columns()), source, converted })
    }

    /// Adds the error of each layer to the record of a conversion to floats, and the place if it is wrong.
    pub fn locate(&self, mut record: Record) -> Record {
        let Conversion { source, converted, .. } = self;
        let noise = source.trial.noise(0);
        let mut agreeing = Vec::new();
        for (at, op) in converted.layers() {
            let column = &converted.columns()[at];
            let Some((theirs, noise)) = self.counterparts.of(column).and_then(|it| Some((it, noise[it]?))) else {
                continue;
            };
            let [expected, actual] = [&source.columns()[theirs], column].map(reals);
            let [error, noise] = [distance(&expected, &actual), noise].map(|it| Layer::relative(it, size(&expected)));
            let is_wrong = error > LIMIT * noise.max(Float::F32.unit_roundoff());
            // A mask or a count is the same after most faults.
            let is_telling = !actual.iter().all_equal() || actual.len() == 1 && actual[0] != 0.0;
            // A mask of huge numbers would hide the error of those beside it.
            let differing = expected.iter().zip(&actual).filter(|(a, b)| a != b).map(|(a, _)| *a).collect_vec();
            let is_masked = !differing.is_empty() && size(&differing) < MASKED * size(&expected);
            agreeing.extend((!is_wrong && column.ty.element().is_float() && is_telling && !is_masked).then_some(op));
            record.layers.push(Layer { place: converted.graph.place(op), error, noise, saturated: None, is_wrong });
        }
        let first = converted.first_to_differ(agreeing.into_iter()).filter(|_| record.verdict.is_wrong());
        record.evidence.places.extend(first.map(|op| converted.graph.place(op)));
        record
    }

    /// Holds a quantized model to the noise that its own scales predict.
    pub fn judge_quantized(&self, mut record: Record) -> Result<Record, Refusal> {
        let Conversion { source, converted, .. } = self;
        let unquantized =
            |rng: Option<&mut Rng>| run(unquantized(&converted.trial.program, rng), source.trial.inputs.clone());
        let ideal = unquantized(None)?.expected.values.columns;
        let mut noise = vec![Noise::default(); ideal.len()];
        for seed in 0..RUNS {
            let disturbed = unquantized(Some(&mut Rng::with_seed(seed as u64).fork()))?;
            for (noise, (ideal, own)) in noise.iter_mut().zip(ideal.iter().zip(&disturbed.expected.values.columns)) {
                let [ideal, own] = [ideal, own].map(reals);
                noise.squares += distance(&ideal, &own).powi(2) / RUNS as f64;
                noise.worst = ideal.iter().zip(&own).map(|(&a, &b)| gap(a, b)).fold(noise.worst, f64::max);
            }
        }
        // Where nothing is quantized yet, floats still round.
        let noise_of = |at: usize, size: f64| noise[at].squares.sqrt().max(16.0 * Float::F32.unit_roundoff() * size);

        let mut agreeing = Vec::new();
        let mut saturating = None;
        for (at, op) in converted.layers().filter(|&(_, op)| converted.graph.ops()[op].line > 0 || op == 0) {
            let column = &converted.columns()[at];
            let [ideal_numbers, actual] = [&ideal[at], column].map(reals);
            let counterpart = self.counterparts.of(&ideal[at]).map(|theirs| reals(&source.columns()[theirs]));
            let expected = counterpart.as_ref().unwrap_or(&ideal_numbers);
            let size = size(expected);
            let [error, noise] = [distance(expected, &actual), noise_of(at, size)].map(|it| Layer::relative(it, size));
            let clipped = Layer::relative(distance(&ideal_numbers, &actual), size);
            if clipped > GROSS.max(LIMIT * noise) {
                saturating.get_or_insert(op);
            }
            let is_wrong = error > LIMIT * noise;
            agreeing.extend((!is_wrong && counterpart.is_some() && noise < GROSS).then_some(op));
            let saturated = saturated(&column.ty, &ideal_numbers).or(column.ty.element().is_float().then_some(0.0));
            record.layers.push(Layer { place: converted.graph.place(op), error, noise, saturated, is_wrong });
        }

        let mut tally =
            Tally { sharpness: Sharpness { tier: Tier::Noise, ..Sharpness::default() }, ..Tally::default() };
        let mut wrong = Vec::new();
        let mut ratio = 0.0_f64;
        let worst_of = |at: usize| noise[at].worst;
        for at in 0..source.outputs.max(converted.outputs) {
            let [theirs, ours] = [source, converted].map(|it| it.columns()[..it.outputs].get(at));
            let Some((theirs, ours)) = theirs.zip(ours).filter(|(a, b)| a.ty == b.ty) else {
                let types = |it: &Exposure| it.columns()[..it.outputs].iter().map(|column| &column.ty).join(", ");
                let message =
                    format!("it returns ({}), but the original returns ({})", types(converted), types(source));
                return Ok(Record { verdict: Verdict::Mismatch.into(), ..record }.saying(message));
            };
            let [expected, actual] = [theirs, ours].map(reals);
            let level = noise_of(at, size(&expected));
            let own = Layer::relative(distance(&expected, &actual), level);
            let limit = LIMIT * if own > LIMIT { level } else { worst_of(at).max(level) };
            let before = wrong.len();
            wrong.extend(
                expected.iter().zip(&actual).positions(|(&a, &b)| gap(a, b) > limit).map(|position| (at, position)),
            );
            ratio = ratio.max(own);
            let count = expected.len() as u64;
            // The noise is too wide to judge by if a halved result would pass.
            let is_judged = wrong.len() > before || LIMIT * level <= 0.5 * size(&expected);
            tally.elements += if is_judged {
                Share { judged: count, ..Share::default() }
            } else {
                Share { unjudged: count, ..Share::default() }
            };
            *match is_judged {
                _ if wrong.len() > before => &mut tally.wrong,
                true => &mut tally.legal,
                false => &mut tally.unspecified,
            } += 1;
        }
        if saturating.is_some() {
            tally.wrong += std::mem::take(&mut tally.legal);
        }
        let is_faithful = wrong.is_empty() && saturating.is_none();
        tally.sharpness.tenths_of_noise = Some((10.0 * ratio).ceil() as u32);
        tally.sharpness.noise_ratio = (!wrong.is_empty()).then_some(ratio as u32);
        let first = saturating.or_else(|| converted.first_to_differ(agreeing.into_iter())).filter(|_| !is_faithful);
        record.evidence.places.extend(first.map(|op| converted.graph.place(op)));
        record.evidence.wrong = self.first_wrong_row(&wrong);
        record.evidence.message = match saturating {
            Some(_) => Some("its ranges are too narrow for these inputs, so it saturates".into()),
            None if !tally.elements.reaches(Share::ENOUGH) => {
                Some("its scales predict more noise than can be judged by".into())
            }
            None => None,
        };
        let verdict = if is_faithful { Verdict::Legal } else { Verdict::Inaccurate };
        Ok(record.with_liberties(Liberty::QuantizedRounding.into()).counting(verdict, tally))
    }

    /// Sums up the wrong elements of one row, given their positions among those of all rows.
    fn first_wrong_row(&self, wrong: &[(usize, usize)]) -> Option<WrongElements> {
        let count = |result: usize| self.source.columns()[result].ty.count();
        let row = wrong.first().map(|&(result, position)| position / count(result))?;
        let own = wrong.iter().filter(|&&(result, position)| position / count(result) == row);
        let own = own.map(|&(result, position)| (result, position % count(result))).collect_vec();
        WrongElements::new(&own, &self.source.trial.expected.outcome(row), &self.converted.trial.expected.outcome(row))
    }
}

/// The part of some real numbers that a quantized type has no room for.
fn saturated(ty: &Type, numbers: &[f64]) -> Option<f64> {
    let quantization = ty.quantization()?;
    let is_outside = |&(at, number): &(usize, &f64)| {
        let step = ty.step_at(at % ty.count()).expect("the type is quantized");
        !(quantization.min..=quantization.max)
            .contains(&(((number / step.scale()).round() as i64).saturating_add(step.zero_point)))
    };
    Some(numbers.iter().enumerate().filter(is_outside).count() as f64 / numbers.len().max(1) as f64)
}
