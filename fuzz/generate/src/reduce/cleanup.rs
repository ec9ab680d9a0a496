//! Removes what an edit has left without a use.

use crate::{Dialect, Sample};
use itertools::Itertools;
use lockstep_interp::{Ops, facts};
use lockstep_ir::{Dialects, Function, Op, Program, Region, Value};
use rustc_hash::FxHashMap;

/// What becomes of the parameters that a called function never reads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DeadArguments {
    Keep,
    Remove,
}

/// Removes dead code. Calls keep their arguments, since passing one may be what keeps a value alive.
pub fn clean(sample: Sample) -> Sample {
    clean_with(sample, DeadArguments::Keep)
}

pub fn clean_with(mut sample: Sample, dead_arguments: DeadArguments) -> Sample {
    sample.program = sample.program.rooted_at(sample.program.entry_index());
    loop {
        let before = extent(&sample.program);
        for function in &mut sample.program.functions {
            let uses = function.use_counts();
            remove_dead_ops(&mut function.body, &uses);
        }
        trim_signatures(&mut sample, dead_arguments);
        let after = extent(&sample.program);
        if after == before {
            sample.program.functions.iter_mut().for_each(renumber);
            return sample;
        }
        if after.mentions < before.mentions {
            sample.program = sample.program.rooted_at(sample.program.entry_index());
        }
    }
}

/// Cleaning only takes away, so it is done when these counts stay as they are.
#[derive(PartialEq, Eq)]
struct Extent {
    values: usize,
    /// Of functions, by ops.
    mentions: usize,
}

fn extent(program: &Program) -> Extent {
    let parameters: usize = program.functions.iter().map(|function| function.body.arguments.len()).sum();
    Extent {
        values: parameters + program.ops().map(|op| op.operands.len() + op.results.len()).sum::<usize>(),
        mentions: if program.functions.len() > 1 { program.ops().map(|op| op.symbols().len()).sum() } else { 0 },
    }
}

/// Whether an op can go when its results are not used. One that may trap is itself a result.
pub fn is_pure(op: &Op) -> bool {
    // The regions of a tensor op have no effects, unless an op in them gives nothing.
    let is_quiet = |inner: &Op| !inner.results.is_empty() || Ops.is_terminator(&inner.name);
    let is_closed = |region: &Region| Dialect::of(&op.name).is_some() && region.walk().all(is_quiet);
    !op.results.is_empty() && op.regions.iter().all(is_closed) && op.callee().is_none() && !facts(op).reads_memory
}

fn remove_dead_ops(region: &mut Region, uses: &[usize]) {
    region
        .ops
        .retain(|op| !is_pure(op) || facts(op).may_trap || op.results.iter().any(|result| uses[result.index()] > 0));
    for op in &mut region.ops {
        if op.name == "scf.if" {
            let wanted = op.results.iter().map(|result| uses[result.index()] > 0).collect_vec();
            op.results = kept(&op.results, &wanted);
            for last in op.regions.iter_mut().filter_map(|region| region.ops.last_mut()) {
                last.operands = kept(&last.operands, &wanted);
            }
        }
        op.regions.iter_mut().for_each(|region| remove_dead_ops(region, uses));
    }
}

fn kept<T: Clone, C: FromIterator<T>>(items: &[T], wanted: &[bool]) -> C {
    items.iter().zip(wanted).filter(|(_, wanted)| **wanted).map(|(item, _)| item.clone()).collect()
}

/// Which parameters a function reads, and which of its results some caller reads.
struct Liveness {
    parameters: Vec<bool>,
    results: Vec<bool>,
}

/// Drops the parameters that are never read, and the results that no caller reads.
fn trim_signatures(Sample { program, inputs }: &mut Sample, dead_arguments: DeadArguments) {
    let entry = program.entry_index();
    let mut liveness = liveness(program);
    if dead_arguments == DeadArguments::Keep {
        let callees = liveness.iter_mut().filter(|(name, _)| **name != program.entry().name);
        callees.for_each(|(_, live)| live.parameters.fill(true));
    }
    // A function that an attribute names has the signature that its op prescribes.
    for name in program.ops().filter(|op| op.callee().is_none()).flat_map(Op::symbols) {
        if let Some(live) = liveness.get_mut(name) {
            live.parameters.fill(true);
            live.results.fill(true);
        }
    }
    let live = liveness.get_mut(&program.entry().name).expect("every function is listed");
    live.results.fill(true);
    inputs.columns = kept(&inputs.columns, &live.parameters);
    for (index, function) in program.functions.iter_mut().enumerate() {
        let live = &liveness[&function.name];
        function.body.arguments = kept(&function.body.arguments, &live.parameters);
        if let Some(last) = function.body.ops.last_mut().filter(|_| index != entry) {
            last.operands = kept(&last.operands, &live.results);
            function.results = kept(&function.results, &live.results);
        }
        function.body.walk_mut(&mut |op| {
            if let Some(live) = op.callee().and_then(|callee| liveness.get(callee)) {
                op.operands = kept(&op.operands, &live.parameters);
                op.results = kept(&op.results, &live.results);
            }
        });
    }
}

/// That of each function, by its name.
fn liveness(program: &Program) -> FxHashMap<String, Liveness> {
    let uses = program.functions.iter().map(Function::use_counts).collect_vec();
    let mut liveness = FxHashMap::default();
    for (function, uses) in program.functions.iter().zip(&uses) {
        let parameters = function.body.arguments.iter().map(|parameter| uses[parameter.index()] > 0).collect();
        liveness.insert(function.name.clone(), Liveness { parameters, results: vec![false; function.results.len()] });
    }
    for (function, uses) in program.functions.iter().zip(&uses) {
        for op in function.body.walk() {
            if let Some(live) = op.callee().and_then(|callee| liveness.get_mut(callee)) {
                live.results
                    .iter_mut()
                    .zip(&op.results)
                    .for_each(|(is_live, result)| *is_live |= uses[result.index()] > 0);
            }
        }
    }
    liveness
}

/// Numbers values in order of appearance, so that equal programs compare equal.
fn renumber(function: &mut Function) {
    let mut numbers = FxHashMap::default();
    let mut types = Vec::new();
    let mut rename = |value: &mut Value| {
        *value = *numbers.entry(*value).or_insert_with(|| {
            types.push(function.types[value.index()].clone());
            Value(types.len() as u32 - 1)
        });
    };
    function.body.arguments.iter_mut().for_each(&mut rename);
    function.body.walk_mut(&mut |op| op.values_mut().for_each(&mut rename));
    function.types = types;
}
