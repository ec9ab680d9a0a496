//! Runs a tensor function one op at a time, on one input, while it is being written or changed.

use crate::Contract;
use crate::machine::{Frame, Machine, Precision, Slot};
use crate::ops;
use itertools::Itertools;
use lockstep_ir::{Function, Literal, Op, Program, Region, Value};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// Allowed sets are slow, so a probe gives them up once it has met a tensor of more elements than this.
const MAX_SETS: usize = 1 << 10;

/// What the values of a function are so far. An op's result types may be left open: running it settles them.
pub struct Probe {
    contract: &'static Contract,
    bits: Values,
    sets: Option<Values>,
    /// Whether the contract left something open in the last op that was run.
    open: bool,
}

struct Values {
    precision: Precision,
    steps_left: usize,
    slots: Vec<Option<Slot>>,
    variables: FxHashMap<Rc<str>, Slot>,
}

impl Probe {
    /// A probe that computes the reference's own results, for so many steps in all.
    pub fn new(contract: &'static Contract, steps: usize) -> Probe {
        Probe { contract, bits: Values::new(Precision::Exact, steps), sets: None, open: false }
    }

    /// A probe that also follows what the contract allows, to tell what is [decided](Self::decided).
    pub fn with_sets(contract: &'static Contract, steps: usize) -> Probe {
        Probe { sets: Some(Values::new(Precision::Sets, steps)), ..Probe::new(contract, steps) }
    }

    /// Gives a parameter its value.
    pub fn define(&mut self, value: Value, literal: &Literal) {
        self.sets.take_if(|_| literal.ty.count() > MAX_SETS);
        let program = Program::default();
        for values in [&mut self.bits].into_iter().chain(&mut self.sets) {
            let machine = Machine::new(&program, self.contract, values.precision, 1, 0);
            *values.slot(value) = Some(machine.batch(&literal.ty, literal.to_words()).into());
        }
    }

    /// Gives a region's argument the value of another.
    pub fn bind(&mut self, argument: Value, value: Value) {
        for values in [&mut self.bits].into_iter().chain(&mut self.sets) {
            *values.slot(argument) = values.slot(value).clone();
        }
    }

    /// Runs an op of `function`, which may call those of `program`, and settles the types of its results. Gives `None`
    /// if the op is ill-formed, traps or takes too many steps.
    pub fn run(&mut self, program: &Program, function: &mut Function, op: &Op) -> Option<()> {
        let [operands, results] = [&op.operands, &op.results].map(|values| function.types_of(values).collect_vec());
        ops::find_tensor(&op.name).is_none_or(|rule| rule.elements_fit(&operands, &results)).then_some(())?;
        self.open = self.bits.run(self.contract, program, function, op)?;
        for &result in &op.results {
            if let Some(Slot::Data(batch)) = self.bits.slot(result) {
                function.types[result.index()] = batch.ty.clone();
                self.sets.take_if(|_| batch.ty.count() > MAX_SETS);
            }
        }
        self.sets.as_mut().map_or(Some(()), |sets| sets.run(self.contract, program, function, op).map(drop))
    }

    /// Runs a whole function on `row`, and gives each statement, and the function's results, the types that the operands
    /// now imply. An op that needs its declared type keeps it.
    pub fn retype(mut self, program: &Program, function: &mut Function, row: &[Literal]) -> Option<()> {
        function.body.arguments.iter().zip(row).for_each(|(&value, literal)| self.define(value, literal));
        let body = function.body.clone();
        for op in body.statements() {
            let declared = function.types.clone();
            for result in op.results.iter().map(|result| result.index()).filter(|&at| declared[at].is_tensor()) {
                function.types[result] = declared[result].with_sizes(None);
            }
            if self.run(program, function, op).is_none() {
                function.types = declared;
                self.run(program, function, op)?;
            }
        }
        function.results = function.types_of(body.yielded()).cloned().collect();
        Some(())
    }

    /// A value that has been computed, if it is a tensor of numbers.
    pub fn value(&self, value: Value) -> Option<Literal> {
        let Slot::Data(batch) = self.bits.slots.get(value.index())?.as_ref()? else { return None };
        Some(Literal::new(&batch.ty, batch.words().iter()))
    }

    /// Whether it still follows what the contract allows.
    pub fn has_sets(&self) -> bool {
        self.sets.is_some()
    }

    /// The share of the elements of the last op's result for which the contract allows little enough to judge by.
    pub fn decided(&self, result: Value) -> f64 {
        match self.sets.as_ref().and_then(|sets| sets.slots.get(result.index())?.as_ref()) {
            Some(Slot::Data(batch)) => {
                let wide = batch.sets().iter().filter(|set| set.is_too_wide(batch.ty.element(), 1.0)).count();
                1.0 - wide as f64 / batch.len().max(1) as f64
            }
            _ => f64::from(!self.open),
        }
    }
}

impl Values {
    fn new(precision: Precision, steps_left: usize) -> Values {
        Values { precision, steps_left, slots: Vec::new(), variables: FxHashMap::default() }
    }

    fn slot(&mut self, value: Value) -> &mut Option<Slot> {
        self.slots.resize(self.slots.len().max(value.index() + 1), None);
        &mut self.slots[value.index()]
    }

    /// Tells whether the contract left something open, unless the op does not end.
    fn run(&mut self, contract: &Contract, program: &Program, function: &Function, op: &Op) -> Option<bool> {
        let mut machine = Machine::new(program, contract, self.precision, 1, self.steps_left);
        let mut frame = Frame::new(function);
        self.slots.resize(function.types.len(), None);
        std::mem::swap(&mut frame.slots, &mut self.slots);
        machine.variables = self.variables.clone();
        let alone = Region { arguments: Vec::new(), ops: vec![op.clone(), Op::new("func.return", &[], &[])] };
        machine.region(&mut frame, &alone, Vec::new());
        let open = machine.any_live().then(|| machine.mode.open.get());
        self.steps_left = open.map_or(self.steps_left, |_| machine.mode.steps_left());
        (self.slots, self.variables) = (frame.slots, machine.variables);
        open
    }
}
