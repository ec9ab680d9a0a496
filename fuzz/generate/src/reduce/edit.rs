//! The ways to make a program smaller. An edit need not keep the program's meaning, or even its types: what does not
//! verify is dropped.

use super::cause::stand_ins;
use super::cleanup::{clean, is_pure};
use super::simplify::simpler;
use crate::{Sample, inputs_for};
use itertools::Itertools;
use lockstep_interp::Trial;
use lockstep_ir::{
    Attribute, Attributes, Builder, Element, Function, Literal, Op, Program, Region, Table, Type, Value,
};
use rustc_hash::{FxHashMap, FxHashSet};

/// How many rows an edit gets when it changes what the program computes.
const FRESH_ROWS: usize = 96;

/// How many simpler values are tried for a constant.
const CONSTANT_CHOICES: usize = 4;

/// An op: its function, and its position in that function's [`walk`](Region::walk).
#[derive(Clone, Copy, Debug)]
pub struct Place {
    function: usize,
    op: usize,
}

#[derive(Clone, Copy, Debug)]
pub enum Edit {
    /// Only this op and those within some distance before it, on the values that they really had.
    Isolate(Place, usize),
    /// Return just this value, and drop all that follows it.
    Observe(Value),
    /// Only this op, a call that its result must survive, and that result extended to 64 bits, signed or not. This is the
    /// plainest way to show wrong upper bits in a saved register, so the many ways that do so reduce to one.
    Spill(Place, bool),
    /// Drop the parameters of called functions that they never read. Passing one may be what keeps a value alive.
    TrimCalls,
    /// Drop this op and up to so many after it. What they gave becomes a parameter.
    Cut(Place, usize),
    /// Replace this op by one of its regions, or by its callee's body.
    Flatten(Place, usize),
    /// Replace this op by one of its operands.
    Forward(Place, usize),
    /// Replace this op by the constant that it gave.
    Fold(Place),
    /// Stop carrying a value round this loop.
    Uncarry(Place, usize),
    /// Replace this op by a plain one, on new parameters or on its own operands.
    StandIn(Place, &'static str, bool),
    /// Spell this op as MLIR does.
    Respell(Place),
    /// Replace this constant by a simpler one.
    Constant(Place, usize),
    /// Try simpler inputs.
    Inputs,
}

impl Edit {
    /// Every edit of a program, the most promising first.
    pub fn all(program: &Program) -> Vec<Edit> {
        let ops_of = |(function, body): (usize, &'_ Function)| {
            body.body.walk().enumerate().map(move |(op, _)| Place { function, op }).collect_vec()
        };
        let places = program.functions.iter().enumerate().flat_map(ops_of).zip(program.ops()).collect_vec();
        let computed = places.iter().filter(|(_, op)| is_pure(op) && op.as_constant().is_none()).collect_vec();
        let (entry, mut edits) = (program.entry_index(), Vec::new());
        for depth in [1, 2, 4] {
            edits.extend(
                computed
                    .iter()
                    .filter(|(place, _)| place.function == entry)
                    .map(|(place, _)| Edit::Isolate(*place, depth)),
            );
        }
        let own = computed.iter().filter(|(place, _)| place.function == entry);
        edits.extend(own.cartesian_product([true, false]).map(|((place, _), signed)| Edit::Spill(*place, signed)));
        let body = &program.entry().body;
        let statements = body.statements().iter().filter(|op| op.as_constant().is_none());
        edits.extend(
            body.yielded()
                .iter()
                .chain(statements.flat_map(|op| &op.results))
                .unique()
                .map(|&value| Edit::Observe(value)),
        );
        edits.push(Edit::TrimCalls);
        for (place, op) in &places {
            edits.extend(
                (0..op.regions.len().max(op.callee().iter().len())).map(|region| Edit::Flatten(*place, region)),
            );
        }
        // From the last, so that one step folds as much as it can.
        let folded = places
            .iter()
            .rev()
            .filter(|(place, op)| place.function == entry && op.as_constant().is_none() && !op.results.is_empty());
        let takes_nothing = body.arguments.is_empty();
        edits.extend(folded.clone().filter(|_| takes_nothing).map(|(place, _)| Edit::Fold(*place)));
        for length in [64, 16, 4, 1].into_iter().filter(|&length| length == 1 || 2 * length < places.len()) {
            edits.extend(places.iter().step_by(length.div_ceil(2)).map(|(place, _)| Edit::Cut(*place, length)));
        }
        for (place, op) in &places {
            edits.extend(
                (0..op.operands.len()).filter(|_| op.results.len() == 1).map(|operand| Edit::Forward(*place, operand)),
            );
            edits.extend(
                (0..op.results.len())
                    .filter(|_| op.name == "scf.for" || op.name == "scf.while")
                    .map(|at| Edit::Uncarry(*place, at)),
            );
        }
        edits.extend(folded.filter(|_| !takes_nothing).map(|(place, _)| Edit::Fold(*place)));
        for (place, op) in computed {
            let names = stand_ins(&program.functions[place.function][op.results[0]]);
            edits.extend(
                names.iter().cartesian_product([true, false]).map(|(name, fresh)| Edit::StandIn(*place, name, fresh)),
            );
            edits.push(Edit::Respell(*place));
        }
        let constants = places.iter().filter(|(_, op)| op.as_constant().is_some());
        edits.extend(
            constants.cartesian_product(0..CONSTANT_CHOICES).map(|((place, _), choice)| Edit::Constant(*place, choice)),
        );
        edits.push(Edit::Inputs);
        edits
    }

    pub fn apply(self, trial: &Trial, observed: &[Option<Literal>]) -> Option<Sample> {
        let mut editor = Editor { program: trial.program.clone(), row: trial.inputs.row(0), observed };
        match self {
            Edit::Isolate(place, depth) => editor.isolate(place, depth),
            Edit::Observe(value) => editor.observe(value),
            Edit::Spill(place, signed) => editor.spill(place, signed),
            Edit::TrimCalls => Some(()),
            Edit::Cut(place, length) => editor.cut(place, length),
            Edit::Flatten(place, region) => editor.flatten(place, region),
            Edit::Forward(place, operand) => {
                editor.rewrite(place, |_, op| Some((Vec::new(), vec![op.operands[operand]])))
            }
            Edit::Fold(place) => editor.rewrite(place, |_, op| {
                let constant = |&result: &Value| Some(Op::constant(result, observed[result.index()].clone()?));
                Some((op.results.iter().map(constant).collect::<Option<_>>()?, op.results.to_vec()))
            }),
            Edit::Uncarry(place, position) => editor.uncarry(place, position),
            Edit::StandIn(place, name, fresh) => editor.stand_in(place, name, fresh),
            Edit::Respell(place) => editor.respell(place),
            Edit::Constant(place, choice) => editor.rewrite(place, |_, op| {
                let value = simpler(op.as_constant()?).into_iter().nth(choice)?;
                Some((vec![Op::constant(op.results[0], value)], op.results.to_vec()))
            }),
            Edit::Inputs => return simpler_inputs(trial),
        }?;
        let inputs = Table::from_rows(editor.program.entry().parameters(), &[&editor.row]);
        let mut sample = clean(Sample { program: editor.program, inputs }, matches!(self, Edit::TrimCalls));
        if matches!(self, Edit::StandIn(..) | Edit::Spill(..) | Edit::Forward(..) | Edit::Constant(..)) {
            let fresh = inputs_for(&sample.program, FRESH_ROWS, 0);
            let rows =
                [sample.inputs.row(0)].into_iter().chain((0..fresh.rows).map(|row| fresh.row(row))).collect_vec();
            sample.inputs = Table::from_rows(sample.program.entry().parameters(), &rows);
        }
        Some(sample)
    }
}

/// The same program on rows that each have one simpler value, the simplest first.
fn simpler_inputs(trial: &Trial) -> Option<Sample> {
    let row = trial.inputs.row(0);
    let with = |at: usize, value| [&row[..at], &[value], &row[at + 1..]].concat();
    let rows = (0..row.len())
        .flat_map(|at| simpler(&row[at]).into_iter().map(move |value| (at, value)))
        .map(|(at, value)| with(at, value));
    let rows =
        rows.sorted_by_cached_key(|row| row.iter().map(super::simplify::complexity).sum::<usize>()).collect_vec();
    (!rows.is_empty()).then(|| Sample {
        program: trial.program.clone(),
        inputs: Table::from_rows(trial.program.entry().parameters(), &rows),
    })
}

struct Editor<'a> {
    program: Program,
    /// The arguments of the entry function.
    row: Vec<Literal>,
    observed: &'a [Option<Literal>],
}

/// The ops that take an op's place, and the values that take that of its results.
type Replacement = (Vec<Op>, Vec<Value>);

impl Editor<'_> {
    fn op(&self, place: Place) -> Option<&Op> {
        self.program.functions[place.function].body.walk().nth(place.op)
    }

    /// Gives a value that has lost its op another source: a parameter with the value that it had, or else zero.
    fn supply(&mut self, function: usize, value: Value) -> Option<()> {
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

    fn rewrite(&mut self, place: Place, replace: impl FnOnce(&mut Function, &Op) -> Option<Replacement>) -> Option<()> {
        let op = self.op(place)?.clone();
        let function = &mut self.program.functions[place.function];
        let (ops, results) = replace(function, &op)?;
        let (siblings, at) = locate(&mut function.body, &mut { place.op })?;
        siblings.splice(at..=at, ops);
        substitute(&mut function.body, &op.results.iter().copied().zip(results).collect());
        Some(())
    }

    fn return_only(&mut self, values: &[Value]) {
        let entry = self.program.entry_index();
        let function = &mut self.program.functions[entry];
        function.results = function.types_of(values).cloned().collect();
        function.body.ops.push(Op::new("func.return", values, &[]));
    }

    fn isolate(&mut self, place: Place, depth: usize) -> Option<()> {
        let root = self.op(place)?.clone();
        let function = &mut self.program.functions[place.function];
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
        function.body.ops = kept;
        self.return_only(&root.results);
        missing.into_iter().try_for_each(|value| self.supply(place.function, value))
    }

    fn observe(&mut self, value: Value) -> Option<()> {
        let entry = self.program.entry_index();
        let ops = &mut self.program.functions[entry].body.ops;
        ops.truncate(ops.iter().position(|op| op.results.contains(&value))? + 1);
        self.return_only(&[value]);
        Some(())
    }

    fn spill(&mut self, place: Place, signed: bool) -> Option<()> {
        let narrow = self.op(place)?.results[0];
        let ty =
            Some(self.program.entry()[narrow].clone()).filter(|ty| matches!(ty, Type::Scalar(Element::Int(2..64))))?;
        self.isolate(place, 1)?;
        let (mut callee, function) = (Builder::default(), &mut self.program.functions[place.function]);
        callee.parameter(ty);
        let (wide, name) = (function.new_value(Type::int(64)), format!("{}_pause", function.name));
        let call = Op {
            attributes: Attributes::of("callee", Attribute::Symbol(name.clone())),
            ..Op::new("func.call", &[narrow], &[])
        };
        function.body.ops.pop();
        function
            .body
            .ops
            .extend([call, Op::new(if signed { "arith.extsi" } else { "arith.extui" }, &[narrow], &[wide])]);
        self.return_only(&[wide]);
        self.program.functions.retain(|function| function.name != name);
        self.program.functions.push(Function { private: true, ..callee.finish(&name, &[]) });
        Some(())
    }

    fn cut(&mut self, place: Place, length: usize) -> Option<()> {
        let body = &mut self.program.functions[place.function].body;
        let (siblings, at) = locate(body, &mut { place.op })?;
        // Memory cannot be supplied, and constants are cheap to keep until they are cut alone.
        let stays = |op: &Op| op.name.starts_with("memref.alloc") || length > 1 && op.as_constant().is_some();
        let end = (at + length).min(siblings.len() - 1);
        let removed = siblings.extract_if(at..end, |op| !stays(op)).collect_vec();
        removed.iter().flat_map(|op| &op.results).try_for_each(|&value| self.supply(place.function, value))
    }

    fn flatten(&mut self, place: Place, which: usize) -> Option<()> {
        let callee = self.op(place)?.callee().map(|name| self.program.functions[self.program.symbols()[name]].clone());
        self.rewrite(place, |function, op| {
            let (mut region, arguments) = match (callee, &*op.name) {
                (Some(callee), _) => (adopt_body(function, callee), op.operands.to_vec()),
                (None, "scf.for") => (op.regions[0].clone(), [&op.operands[..1], &op.operands[3..]].concat()),
                (None, _) => (op.regions[which].clone(), op.operands.to_vec()),
            };
            let bound = region.arguments.iter().copied().zip(arguments).collect();
            substitute(&mut region, &bound);
            let last = region.ops.pop()?;
            Some((region.ops, last.operands[usize::from(last.name == "scf.condition")..].to_vec()))
        })
    }

    /// Wherever the loop had the value, it has its initial value instead.
    fn uncarry(&mut self, place: Place, position: usize) -> Option<()> {
        self.rewrite(place, |_, op| {
            let (mut smaller, is_counted) = (op.clone(), op.name == "scf.for");
            let initial = *op.operands.get(position + 3 * usize::from(is_counted))?;
            smaller.operands.remove(position + 3 * usize::from(is_counted));
            smaller.results.remove(position);
            for region in &mut smaller.regions {
                let at = Some(position + usize::from(is_counted)).filter(|&at| at < region.arguments.len())?;
                let argument = region.arguments.remove(at);
                let last = region.ops.last_mut()?;
                let at = Some(position + usize::from(last.name == "scf.condition"))
                    .filter(|&at| at < last.operands.len())?;
                last.operands.remove(at);
                substitute(region, &FxHashMap::from_iter([(argument, initial)]));
            }
            let mut results = op.results.to_vec();
            results[position] = initial;
            Some((vec![smaller], results))
        })
    }

    fn stand_in(&mut self, place: Place, name: &'static str, fresh: bool) -> Option<()> {
        let mut added = Vec::new();
        self.rewrite(place, |function, op| {
            let result = *op.results.first()?;
            added.extend((0..2).filter(|_| fresh).map(|_| function.new_value(function[result].clone())));
            Some((vec![Op::new(name, if fresh { &added } else { &op.operands }, &[result])], vec![result]))
        })?;
        added.into_iter().try_for_each(|value| self.supply(place.function, value))
    }

    fn respell(&mut self, place: Place) -> Option<()> {
        self.rewrite(place, |function, op| {
            let spellings =
                [("lockstep.shl", "arith.shli"), ("lockstep.shr_s", "arith.shrsi"), ("lockstep.shr_u", "arith.shrui")];
            let (ours, theirs) = spellings.into_iter().find(|(ours, _)| *ours == op.name)?;
            let name = if function.types_of(&op.operands).all_equal() { theirs } else { ours };
            Some((vec![Op { name: name.into(), attributes: Attributes::default(), ..op.clone() }], op.results.to_vec()))
        })
    }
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
    let (offset, mut body) = (function.types.len() as u32, callee.body);
    function.types.extend(callee.types);
    body.arguments.iter_mut().for_each(|value| value.0 += offset);
    body.walk_mut(&mut |op| op.values_mut().for_each(|value| value.0 += offset));
    body
}
