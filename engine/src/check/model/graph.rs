//! A model as one list of ops, out of which pieces can be taken and fed with the values that they really get.

use crate::check::cases::CaseFunction;
use crate::records::Place;
use itertools::Itertools;
use lockstep_interp::{Contract, MAX_STEPS, facts};
use lockstep_ir::{Element, Function, Literal, Op, Origins, Program, Region, Table, Type, Value};
use lockstep_judge::{Source, Trial};
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

/// Calls are left as they are below this depth, and once there are this many values.
const MAX_DEPTH: usize = 64;
const MAX_VALUES: usize = 1 << 20;

/// What some values were in one call.
pub type Values = HashMap<Value, Literal>;

pub struct Graph {
    /// The program, with the calls in its entry function's body replaced by what they call.
    program: Program,
    entry: usize,
    origins: Arc<Origins>,
    is_text: bool,
    /// For each value that an op of that body gives, the op's position.
    producers: HashMap<Value, usize>,
    /// The values that no input's numbers go into.
    constants: HashSet<Value>,
    use_counts: Vec<usize>,
}

/// Some ops as a program of their own.
pub struct Piece {
    pub program: Program,
    pub inputs: Table,
    /// The values of the graph that it returns.
    pub results: Vec<Value>,
}

impl Piece {
    pub fn into_trial(self, contract: &'static Contract) -> Result<Trial, String> {
        let mut trial = Trial::new(self.program, self.inputs, contract, MAX_STEPS).map_err(|why| why.reason)?;
        // Nobody chose these inputs for the ops, and one NaN before them would make all their results NaN.
        trial.source = Source::Samples;
        Ok(trial)
    }
}

pub fn is_numbers(ty: &Type) -> bool {
    ty.is_tensor() && ty.element() != Element::Opaque
}

/// Copies ops into another function.
struct Copier<'a> {
    from: &'a Function,
    /// What stands there for each value.
    renamed: HashMap<Value, Value>,
}

impl Copier<'_> {
    fn define(&mut self, value: Value, into: &mut Function) -> Value {
        *self.renamed.entry(value).insert_entry(into.new_value(self.from[value].clone())).get()
    }

    fn copy(&mut self, op: &Op, into: &mut Function) -> Op {
        let operands = op.operands.iter().map(|operand| self.renamed[operand]).collect();
        let mut regions = Vec::new();
        for region in &op.regions {
            let arguments = region.arguments.iter().map(|&argument| self.define(argument, into)).collect();
            regions.push(Region { arguments, ops: region.ops.iter().map(|op| self.copy(op, into)).collect() });
        }
        let results = op.results.iter().map(|&result| self.define(result, into)).collect();
        Op { name: op.name.clone(), operands, results, attributes: op.attributes.clone(), regions, line: op.line }
    }
}

impl Graph {
    /// The graph of one call of a function.
    pub fn of(function: &CaseFunction) -> Graph {
        let program = function.shipped.as_ref().map_or(&function.case.program, |shipped| &shipped.program);
        Graph::new(program, function.case.origins.clone(), function.shipped.is_none())
    }

    fn new(original: &Program, origins: Arc<Origins>, is_text: bool) -> Graph {
        let mut program = original.clone();
        let entry = program.entry_index();
        let function = &mut program.functions[entry];
        inline_calls(function, original, &origins);
        let ops = function.body.statements().iter().enumerate();
        let producers = ops.flat_map(|(at, op)| op.results.iter().map(move |&result| (result, at))).collect();
        let use_counts = function.use_counts();
        let mut graph = Graph { program, entry, origins, is_text, producers, constants: HashSet::new(), use_counts };
        let mut constants = HashSet::new();
        for op in graph.ops() {
            let facts = facts(op);
            if facts.reads_shapes || facts.is_pure() && op.reads().all(|value| constants.contains(&value)) {
                constants.extend(&op.results);
            }
        }
        graph.constants = constants;
        graph
    }

    /// The same for another program that was made of this one's ops.
    pub fn with(&self, program: &Program) -> Graph {
        Graph::new(program, self.origins.clone(), self.is_text)
    }

    pub fn function(&self) -> &Function {
        &self.program.functions[self.entry]
    }

    pub fn ops(&self) -> &[Op] {
        self.function().body.statements()
    }

    pub fn place(&self, at: usize) -> Place {
        Place::of(&self.ops()[at], &self.origins, self.is_text)
    }

    pub fn producer(&self, value: Value) -> Option<usize> {
        self.producers.get(&value).copied()
    }

    /// Whether an op is a constant, or a handle, which each piece that needs it gets a copy of.
    pub fn is_source(&self, op: &Op) -> bool {
        let is_handle = || self.function().types_of(&op.results).all(|ty| !is_numbers(ty)) && op.results.len() == 1;
        op.operands.is_empty() && op.regions.is_empty() && (op.as_any_constant().is_some() || is_handle())
    }

    /// The tensors that ops other than sources give.
    pub fn tensors(&self) -> impl Iterator<Item = Value> {
        let results = self.ops().iter().filter(|op| !self.is_source(op)).flat_map(|op| &op.results);
        results.copied().filter(|&value| is_numbers(&self.function()[value]))
    }

    pub fn is_constant(&self, value: Value) -> bool {
        self.constants.contains(&value)
    }

    /// The [tensors](Self::tensors) that depend on the inputs.
    pub fn activations(&self) -> Vec<Value> {
        self.tensors().filter(|&value| !self.is_constant(value)).collect()
    }

    /// The program with other results, and without the ops that those do not need.
    pub fn returning(&self, values: &[Value]) -> Program {
        let mut needed: HashSet<Value> = values.iter().copied().collect();
        let mut ops = vec![Op::new("func.return", values, &[])];
        for op in self.ops().iter().rev() {
            if op.results.is_empty() || op.results.iter().any(|result| needed.contains(result)) {
                needed.extend(op.reads());
                ops.push(op.clone());
            }
        }
        ops.reverse();
        let mut program = self.program.clone();
        let function = &mut program.functions[self.entry];
        function.body.ops = ops;
        function.results = function.types_of(values).cloned().collect();
        function.result_attributes.clear();
        program.rooted_at(self.entry)
    }

    /// The ops at some positions. They return what other ops would read, and are fed with what other ops have given: as
    /// inputs, or as constants if that is what it was. If they are `apart`, that goes for what they give each other too.
    pub fn piece(&self, positions: &[usize], values: &Values, is_apart: bool) -> Option<Piece> {
        let from = self.function();
        let mut main = Function { name: from.name.clone(), ..Function::default() };
        let mut copier = Copier { from, renamed: HashMap::new() };
        let mut arguments = Vec::new();
        let mut inner_uses: HashMap<Value, usize> = HashMap::new();
        let mut given = Vec::new();
        for op in positions.iter().map(|&at| &self.ops()[at]) {
            for value in op.reads() {
                *inner_uses.entry(value).or_default() += 1;
                if copier.renamed.contains_key(&value) {
                    continue;
                }
                if let Some(source) = self.producer(value).map(|at| &self.ops()[at]).filter(|op| self.is_source(op)) {
                    let copy = copier.copy(source, &mut main);
                    main.body.ops.push(copy);
                    continue;
                }
                let literal = values.get(&value)?;
                let fed = main.new_value(literal.ty.clone());
                copier.renamed.insert(value, fed);
                if self.is_constant(value) {
                    main.body.ops.push(Op::constant(fed, literal.clone()));
                } else {
                    main.body.arguments.push(fed);
                    arguments.push(literal.clone());
                }
            }
            let copy = copier.copy(op, &mut main);
            given.extend(
                op.results.iter().copied().zip(copy.results.clone()).filter(|(own, _)| is_numbers(&from[*own])),
            );
            main.body.ops.push(copy);
            if is_apart {
                op.results.iter().for_each(|result| _ = copier.renamed.remove(result));
            }
        }
        let is_returned =
            |own: &Value| is_apart || inner_uses.get(own).is_none_or(|&uses| uses < self.use_counts[own.index()]);
        let (results, returned): (Vec<_>, Vec<_>) = given.into_iter().filter(|(own, _)| is_returned(own)).unzip();
        main.results = main.types_of(&returned).cloned().collect();
        main.body.ops.push(Op::new("func.return", &returned, &[]));
        let inputs = Table::of(&[&arguments]);
        (!results.is_empty()).then(|| Piece { program: self.around(main), inputs, results })
    }

    /// One round of a loop that has its body in its last region. It takes what is carried, and then what else it reads.
    pub fn round_of(&self, at: usize) -> Option<(Program, Vec<Value>)> {
        let op = Some(&self.ops()[at]).filter(|op| facts(op).is_loop)?;
        let body = op.regions.last()?;
        let from = self.function();
        let mut main = Function { name: from.name.clone(), ..Function::default() };
        let mut copier = Copier { from, renamed: HashMap::new() };
        let outer = op.reads().skip(op.operands.len()).unique().collect_vec();
        main.body.arguments =
            body.arguments.iter().chain(&outer).map(|&value| copier.define(value, &mut main)).collect();
        main.body.ops = body.ops.iter().map(|op| copier.copy(op, &mut main)).collect();
        main.body.ops.last_mut()?.name = "func.return".into();
        main.results = main.types_of(main.body.yielded()).cloned().collect();
        Some((self.around(main), outer))
    }

    /// A program of a function, and of what that calls.
    fn around(&self, main: Function) -> Program {
        let mut reached = HashSet::new();
        let called = main.body.walk().flat_map(Op::symbols).collect_vec();
        if !called.is_empty() {
            let symbols = self.program.symbols();
            called
                .iter()
                .filter_map(|name| symbols.get(name))
                .for_each(|&at| self.program.reach(&symbols, at, &mut reached));
        }
        let callees =
            reached.into_iter().sorted().map(|at| Function { private: true, ..self.program.functions[at].clone() });
        Program {
            functions: [main].into_iter().chain(callees).collect(),
            attributes: self.program.attributes.clone(),
            aliases: Vec::new(),
        }
    }
}

fn inline_calls(function: &mut Function, program: &Program, origins: &Origins) {
    let symbols = program.symbols();
    let mut pending = std::mem::take(&mut function.body.ops).into_iter().rev().map(|op| (op, 0)).collect_vec();
    let mut returned: HashMap<Value, Value> = HashMap::new();
    while let Some((op, depth)) = pending.pop() {
        let mut region = Region { arguments: Vec::new(), ops: vec![op] };
        region.walk_mut(&mut |op| {
            for operand in &mut op.operands {
                while let Some(&given) = returned.get(operand) {
                    *operand = given;
                }
            }
        });
        let op = region.ops.remove(0);
        let is_inlined = facts(&op).is_call && depth < MAX_DEPTH && function.types.len() < MAX_VALUES;
        let callee = op.symbols().first().and_then(|name| symbols.get(name)).map(|&at| &program.functions[at]);
        let Some(callee) =
            callee.filter(|it| is_inlined && it.unread.is_none() && it.body.arguments.len() == op.operands.len())
        else {
            function.body.ops.push(op);
            continue;
        };
        let mut copier =
            Copier { from: callee, renamed: callee.body.arguments.iter().copied().zip(op.operands.clone()).collect() };
        let mut ops = callee.body.statements().iter().map(|inner| copier.copy(inner, function)).collect_vec();
        // A library's function knows nothing of the user's line that calls it.
        if origins.of(op.line).source.is_some() {
            ops.iter_mut()
                .filter(|inner| origins.of(inner.line).source.is_none())
                .for_each(|inner| inner.line = op.line);
        }
        returned.extend(
            op.results.iter().zip(callee.body.yielded()).map(|(&result, given)| (result, copier.renamed[given])),
        );
        pending.extend(ops.into_iter().rev().map(|inner| (inner, depth + 1)));
    }
}
