//! Makes the edits.

use super::cause::arith_shift;
use super::cleanup::{DeadArguments, clean, clean_with, is_pure};
use super::edit::{Edit, Operands, Place};
use super::simplify::{complexity, simpler};
use crate::{Sample, inputs_for};
use itertools::Itertools;
use lockstep_interp::elementwise::Flags;
use lockstep_interp::facts;
use lockstep_ir::{
    Attribute, Attributes, Builder, Element, Function, Literal, Op, Program, Region, Table, Type, Value,
};
use lockstep_judge::Trial;
use rustc_hash::{FxHashMap, FxHashSet};

/// How many rows an edit gets when it changes what the program computes.
const FRESH_ROWS: usize = 96;

impl Edit {
    pub fn apply(self, trial: &Trial, observed: &[Option<Literal>]) -> Option<Sample> {
        let mut editor = match self {
            Edit::Isolate { place, depth } => Editor::isolating(trial, observed, place, depth)?,
            Edit::Spill { place, .. } => Editor::isolating(trial, observed, place, 1)?,
            _ => Editor::new(trial, observed),
        };
        match self {
            Edit::Isolate { .. } => Some(()),
            Edit::Observe(value) => editor.observe(value),
            Edit::Spill { extension, .. } => editor.spill(extension),
            Edit::TrimCalls => return Some(clean_with(editor.into_sample(), DeadArguments::Remove)),
            Edit::Cut { place, length } => editor.cut(place, length),
            Edit::Inline { place, region } => editor.inline(place, region),
            Edit::Forward { place, operand } => editor.replace_by_operand(place, operand),
            Edit::Fold(place) => editor.rewrite(place, |_, op| {
                let constant = |&result: &Value| Some(Op::constant(result, observed[result.index()].clone()?));
                Some(Replacement {
                    ops: op.results.iter().map(constant).collect::<Option<_>>()?,
                    results: op.results.to_vec(),
                })
            }),
            Edit::RemoveCarried { place, position } => editor.remove_carried(place, position),
            Edit::StandIn { place, name, operands } => editor.stand_in(place, name, operands),
            Edit::Respell(place) => editor.respell(place),
            Edit::Constant { place, choice } => editor.rewrite(place, |_, op| {
                let value = simpler(op.as_constant()?).into_iter().nth(choice)?;
                Some(Replacement::by(Op::constant(op.results[0], value)))
            }),
            Edit::Inputs => return simpler_inputs(trial, simpler, complexity),
        }?;
        let mut sample = editor.finish();
        if matches!(self, Edit::StandIn { .. } | Edit::Spill { .. } | Edit::Forward { .. } | Edit::Constant { .. }) {
            let fresh = inputs_for(&sample.program, FRESH_ROWS, 0);
            let rows =
                [sample.inputs.row(0)].into_iter().chain((0..fresh.rows).map(|row| fresh.row(row))).collect_vec();
            sample.inputs = Table::from_rows(sample.program.entry().parameters(), &rows);
        }
        Some(sample)
    }
}

/// The same program on rows that each have one simpler value, the simplest first.
pub fn simpler_inputs(
    trial: &Trial,
    simpler: fn(&Literal) -> Vec<Literal>,
    complexity: fn(&Literal) -> usize,
) -> Option<Sample> {
    let row = trial.inputs.row(0);
    let with = |at: usize, value| [&row[..at], &[value], &row[at + 1..]].concat();
    let rows = (0..row.len())
        .flat_map(|at| simpler(&row[at]).into_iter().map(move |value| (at, value)))
        .map(|(at, value)| with(at, value));
    let rows = rows.sorted_by_cached_key(|row| row.iter().map(complexity).sum::<usize>()).collect_vec();
    (!rows.is_empty()).then(|| Sample {
        program: trial.program.clone(),
        inputs: Table::from_rows(trial.program.entry().parameters(), &rows),
    })
}

pub struct Editor<'a> {
    pub program: Program,
    /// The arguments of the entry function.
    pub row: Vec<Literal>,
    pub observed: &'a [Option<Literal>],
}

/// What takes the place of an op, and of its results.
struct Replacement {
    ops: Vec<Op>,
    results: Vec<Value>,
}

impl Replacement {
    /// One op, whose results take the place of the old ones.
    fn by(op: Op) -> Replacement {
        Replacement { results: op.results.to_vec(), ops: vec![op] }
    }
}

impl<'a> Editor<'a> {
    pub fn new(trial: &Trial, observed: &'a [Option<Literal>]) -> Editor<'a> {
        Editor { program: trial.program.clone(), row: trial.inputs.row(0), observed }
    }

    /// The edited sample, without its dead code.
    pub fn finish(self) -> Sample {
        clean(self.into_sample())
    }

    fn into_sample(self) -> Sample {
        let inputs = Table::from_rows(self.program.entry().parameters(), &[&self.row]);
        Sample { program: self.program, inputs }
    }

    pub fn op(&self, place: Place) -> Option<&Op> {
        self.program.functions[place.function].body.walk().nth(place.op)
    }

    /// Gives a value that has lost its op another source: a parameter with the value that it had, or else zero.
    pub fn supply(&mut self, function: usize, value: Value) -> Option<()> {
        let is_entry = function == self.program.entry_index();
        let function = &mut self.program.functions[function];
        let zero = Some(Literal::splat(&function[value], 0)).filter(|zero| !zero.ty.is_memory())?;
        if is_entry {
            function.body.arguments.push(value);
            self.row.push(self.observed.get(value.index()).cloned().flatten().unwrap_or(zero));
        } else {
            function.body.ops.insert(0, Op::constant(value, zero));
        }
        Some(())
    }

    pub fn replace_by_operand(&mut self, place: Place, operand: usize) -> Option<()> {
        self.rewrite(place, |_, op| Some(Replacement { ops: Vec::new(), results: vec![op.operands[operand]] }))
    }

    fn rewrite(&mut self, place: Place, replace: impl FnOnce(&mut Function, &Op) -> Option<Replacement>) -> Option<()> {
        let op = self.op(place)?.clone();
        let function = &mut self.program.functions[place.function];
        let Replacement { ops, results } = replace(function, &op)?;
        let (siblings, at) = locate(&mut function.body, &mut { place.op })?;
        siblings.splice(at..=at, ops);
        substitute(&mut function.body, &op.results.iter().copied().zip(results).collect());
        Some(())
    }

    pub fn return_only(&mut self, values: &[Value]) {
        let entry = self.program.entry_index();
        let function = &mut self.program.functions[entry];
        function.results = function.types_of(values).cloned().collect();
        function.body.ops.push(Op::new("func.return", values, &[]));
    }

    /// Starts from a few ops of the entry function. There are many such edits, so the rest is not even copied.
    fn isolating(trial: &Trial, observed: &'a [Option<Literal>], place: Place, depth: usize) -> Option<Editor<'a>> {
        let function = trial.program.entry();
        let root = function.body.walk().nth(place.op)?;
        let mut distance: FxHashMap<Value, usize> = root.results.iter().map(|&result| (result, 0)).collect();
        let mut kept = Vec::new();
        for op in function.body.walk().take(place.op + 1).collect_vec().into_iter().rev().filter(|op| is_pure(op)) {
            let nearest = op.results.iter().filter_map(|result| distance.get(result)).min().copied();
            if let Some(nearest) = nearest.filter(|&nearest| nearest < depth || op.as_constant().is_some()) {
                op.operands.iter().for_each(|&operand| _ = distance.entry(operand).or_insert(nearest + 1));
                kept.insert(0, op.clone());
            }
        }
        let defined: FxHashSet<Value> =
            kept.iter().flat_map(|op| &op.results).chain(&function.body.arguments).copied().collect();
        let missing = kept
            .iter()
            .flat_map(|op| op.operands.clone())
            .filter(|value| !defined.contains(value))
            .unique()
            .collect_vec();
        let mut builder = Builder::default();
        (builder.function.types, builder.function.body.arguments) =
            (function.types.clone(), function.body.arguments.clone());
        builder.ops = kept;
        let functions = vec![builder.finish(&function.name, &root.results)];
        let program = Program { functions, attributes: trial.program.attributes.clone(), aliases: Vec::new() };
        let mut editor = Editor { program, row: trial.inputs.row(0), observed };
        missing.into_iter().try_for_each(|value| editor.supply(0, value))?;
        Some(editor)
    }

    pub fn observe(&mut self, value: Value) -> Option<()> {
        let entry = self.program.entry_index();
        let ops = &mut self.program.functions[entry].body.ops;
        ops.truncate(ops.iter().position(|op| op.results.contains(&value))? + 1);
        self.return_only(&[value]);
        Some(())
    }

    /// Goes on from an isolated op.
    fn spill(&mut self, extension: &'static str) -> Option<()> {
        let narrow = self.program.entry().body.yielded()[0];
        let ty =
            Some(self.program.entry()[narrow].clone()).filter(|ty| matches!(ty, Type::Scalar(Element::Int(2..64))))?;
        let mut callee = Builder::default();
        let function = &mut self.program.functions[0];
        callee.parameter(ty);
        let wide = function.new_value(Type::int(64));
        let name = format!("{}_pause", function.name);
        let call = Op {
            attributes: Attributes::of("callee", Attribute::Symbol(name.clone())),
            ..Op::new("func.call", &[narrow], &[])
        };
        function.body.ops.pop();
        function.body.ops.extend([call, Op::new(extension, &[narrow], &[wide])]);
        self.return_only(&[wide]);
        self.program.functions.push(Function { private: true, ..callee.finish(&name, &[]) });
        Some(())
    }

    fn cut(&mut self, place: Place, length: usize) -> Option<()> {
        let body = &mut self.program.functions[place.function].body;
        let (siblings, at) = locate(body, &mut { place.op })?;
        // Memory cannot be supplied, and constants are cheap to keep until they are cut alone.
        let stays = |op: &Op| facts(op).allocates || length > 1 && op.as_constant().is_some();
        let end = (at + length).min(siblings.len() - 1);
        let removed = siblings.extract_if(at..end, |op| !stays(op)).collect_vec();
        removed.iter().flat_map(|op| &op.results).try_for_each(|&value| self.supply(place.function, value))
    }

    pub fn inline(&mut self, place: Place, which: usize) -> Option<()> {
        let callee = self.op(place)?.symbols().get(which).and_then(|name| self.program.symbols().get(name).copied());
        let callee = callee.map(|index| self.program.functions[index].clone());
        self.rewrite(place, |function, op| {
            let (mut region, arguments) = match (callee, &*op.name) {
                // A branch takes what chooses it before the arguments.
                (Some(callee), _) => {
                    let arguments = op.operands[op.operands.len().checked_sub(callee.body.arguments.len())?..].to_vec();
                    (adopt_body(function, callee), arguments)
                }
                (None, "scf.for") => (op.regions[0].clone(), [&op.operands[..1], &op.operands[3..]].concat()),
                (None, _) => (op.regions.get(which)?.clone(), op.operands.to_vec()),
            };
            let bound = region.arguments.iter().copied().zip(arguments).collect();
            substitute(&mut region, &bound);
            let last = region.ops.pop()?;
            Some(Replacement { ops: region.ops, results: last.operands[first_yielded(&last)..].to_vec() })
        })
    }

    /// Wherever the loop had the value, it has its initial value instead.
    fn remove_carried(&mut self, place: Place, position: usize) -> Option<()> {
        self.rewrite(place, |_, op| {
            let mut smaller = op.clone();
            let is_counted = op.name == "scf.for";
            // A counted loop takes its bounds and its step first.
            let operand = if is_counted { position + 3 } else { position };
            let initial = *op.operands.get(operand)?;
            smaller.operands.remove(operand);
            smaller.results.remove(position);
            for region in &mut smaller.regions {
                let at = Some(position + usize::from(is_counted)).filter(|&at| at < region.arguments.len())?;
                let argument = region.arguments.remove(at);
                let last = region.ops.last_mut()?;
                let at = Some(position + first_yielded(last)).filter(|&at| at < last.operands.len())?;
                last.operands.remove(at);
                substitute(region, &FxHashMap::from_iter([(argument, initial)]));
            }
            let mut results = op.results.to_vec();
            results[position] = initial;
            Some(Replacement { ops: vec![smaller], results })
        })
    }

    fn stand_in(&mut self, place: Place, name: &'static str, operands: Operands) -> Option<()> {
        let mut added = Vec::new();
        self.rewrite(place, |function, op| {
            let result = *op.results.first()?;
            if operands == Operands::Own {
                return Some(Replacement::by(Op::new(name, &op.operands, &[result])));
            }
            added.extend((0..2).map(|_| function.new_value(function[result].clone())));
            Some(Replacement::by(Op::new(name, &added, &[result])))
        })?;
        added.into_iter().try_for_each(|value| self.supply(place.function, value))
    }

    fn respell(&mut self, place: Place) -> Option<()> {
        self.rewrite(place, |function, op| {
            if Flags::words(&op.attributes).next().is_some() {
                let mut plain = op.clone();
                plain.attributes.0.retain(|(name, _)| name == "predicate" || name == "kind");
                return Some(Replacement::by(plain));
            }
            let standard = arith_shift(&op.name)?;
            let name = if function.types_of(&op.operands).all_equal() { standard.into() } else { op.name.clone() };
            Some(Replacement::by(Op { name, attributes: Attributes::default(), ..op.clone() }))
        })
    }
}

/// Where the values that a terminator passes on start among its operands.
fn first_yielded(terminator: &Op) -> usize {
    usize::from(terminator.name == "scf.condition")
}

/// The ops around the one at a position of the walk, and its position among them.
fn locate<'a>(region: &'a mut Region, position: &mut usize) -> Option<(&'a mut Vec<Op>, usize)> {
    for at in 0..region.ops.len() {
        if *position == 0 {
            return Some((&mut region.ops, at));
        }
        let inner: usize = region.ops[at].regions.iter().map(|inner| inner.walk().count()).sum();
        *position -= 1;
        if *position < inner {
            return region.ops[at].regions.iter_mut().find_map(|inner| locate(inner, position));
        }
        *position -= inner;
    }
    None
}

fn substitute(region: &mut Region, replacements: &FxHashMap<Value, Value>) {
    region.walk_mut(&mut |op| {
        op.operands.iter_mut().for_each(|value| *value = *replacements.get(value).unwrap_or(value))
    });
}

/// The callee's body, with values that belong to `function`.
fn adopt_body(function: &mut Function, callee: Function) -> Region {
    let offset = function.types.len() as u32;
    let mut body = callee.body;
    function.types.extend(callee.types);
    body.arguments.iter_mut().for_each(|value| value.0 += offset);
    body.walk_mut(&mut |op| op.values_mut().for_each(|value| value.0 += offset));
    body
}
