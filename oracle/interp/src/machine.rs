//! Runs a program on all rows at once. Rows that take another branch, or have trapped, are masked out.

use crate::allowed::Allowed;
use crate::batch::{Batch, Cells};
use crate::ops::{self, Meaning};
use crate::{Contract, Liberties};
use lockstep_ir::{Function, Op, Program, Region, Table, Trap, Type, Value, Words};
use rustc_hash::FxHashMap;
use std::cell::RefCell;
use std::rc::Rc;

/// How deep calls and regions may nest at run time.
const MAX_DEPTH: usize = 500;

/// How a row ended, or that it has not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Running,
    Trapped(Trap),
    /// A branch, an index or a trap depended on a value that may be one of several.
    Undecided,
    /// The row went over the limit of steps or of depth.
    Endless,
}

/// Whether a run computes the reference's own bits, or everything that the contract allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Precision {
    Exact,
    Sets,
}

/// What an SSA value holds.
#[derive(Clone, Debug)]
pub enum Slot {
    Data(Rc<Batch>),
    Memory(Rc<RefCell<Batch>>),
}

impl Slot {
    pub fn data(&self) -> &Batch {
        let Slot::Data(batch) = self else { unreachable!("the verifier keeps memory out of arithmetic") };
        batch
    }

    pub fn memory(&self) -> &RefCell<Batch> {
        let Slot::Memory(memory) = self else { unreachable!("the verifier checks that this is memory") };
        memory
    }
}

impl From<Batch> for Slot {
    fn from(batch: Batch) -> Slot {
        if batch.ty.is_memory() { Slot::Memory(Rc::new(batch.into())) } else { Slot::Data(batch.into()) }
    }
}

/// The values of one call.
pub struct Frame<'a> {
    pub function: &'a Function,
    pub slots: Vec<Option<Slot>>,
}

impl<'a> Frame<'a> {
    pub fn new(function: &'a Function) -> Frame<'a> {
        Frame { function, slots: vec![None; function.types.len()] }
    }

    pub fn slot(&self, value: Value) -> &Slot {
        self.slots[value.index()].as_ref().expect("the verifier checks that values are defined before use")
    }

    pub fn slots(&self, values: &[Value]) -> Vec<Slot> {
        values.iter().map(|&value| self.slot(value).clone()).collect()
    }

    pub fn operand(&self, op: &Op, position: usize) -> &Batch {
        self.slot(op.operands[position]).data()
    }

    /// The type of an op's first result.
    pub fn result_type(&self, op: &Op) -> &'a Type {
        &self.function[op.results[0]]
    }

    fn define(&mut self, values: &[Value], slots: impl IntoIterator<Item = Slot>) {
        values.iter().zip(slots).for_each(|(value, slot)| self.slots[value.index()] = Some(slot));
    }
}

pub struct Machine<'a> {
    program: &'a Program,
    symbols: FxHashMap<&'a str, usize>,
    pub contract: &'a Contract,
    pub precision: Precision,
    pub rows: usize,
    /// The rows that the current op applies to.
    pub live: Vec<bool>,
    pub fates: Vec<Fate>,
    /// The rows of an exact run on which the contract left something open, so that their bits prove nothing.
    pub open: Vec<bool>,
    steps_left: Vec<usize>,
    depth: usize,
}

impl<'a> Machine<'a> {
    pub fn new(program: &'a Program, contract: &'a Contract, precision: Precision, rows: usize, steps: usize) -> Self {
        let (live, fates, open) = (vec![true; rows], vec![Fate::Running; rows], vec![false; rows]);
        let (symbols, steps_left) = (program.symbols(), vec![steps; rows]);
        Machine { program, symbols, contract, precision, rows, live, fates, open, steps_left, depth: 0 }
    }

    /// Runs the entry function. The frame keeps the last value of everything in it.
    pub fn run(&mut self, inputs: &Table) -> (Vec<Slot>, Frame<'a>) {
        let mut frame = Frame::new(self.program.entry());
        let arguments =
            inputs.columns.iter().map(|column| self.batch(&column.ty, column.words.clone()).into()).collect();
        let body = &frame.function.body;
        (self.region(&mut frame, body, arguments), frame)
    }

    pub fn call(&mut self, name: &str, arguments: Vec<Slot>) -> Vec<Slot> {
        let function = &self.program.functions[self.symbols[name]];
        self.region(&mut Frame::new(function), &function.body, arguments)
    }

    /// Runs a region on the live rows, and gives the operands of its terminator.
    pub fn region(&mut self, frame: &mut Frame, region: &Region, arguments: Vec<Slot>) -> Vec<Slot> {
        self.charge(region.ops.len());
        if !self.any_live() {
            return frame.function.types_of(region.yielded()).map(|ty| self.splat(ty, 0).into()).collect();
        }
        self.depth += 1;
        frame.define(&region.arguments, arguments);
        for op in region.statements() {
            let results = match &ops::definition(&op.name).meaning {
                Meaning::Elementwise(meaning) => {
                    let operands: Vec<_> = op.operands.iter().map(|&value| frame.slot(value).data()).collect();
                    let result =
                        |(at, ty)| self.elementwise(&op.name, meaning, at, &operands, ty, &op.attributes).into();
                    frame.function.types_of(&op.results).enumerate().map(result).collect()
                }
                Meaning::Value(meaning) => vec![meaning(self, frame, op).into()],
                Meaning::Effect(meaning) => meaning(self, frame, op),
                Meaning::Terminator => unreachable!("the verifier keeps terminators last"),
            };
            frame.define(&op.results, results);
        }
        self.depth -= 1;
        frame.slots(region.yielded())
    }

    fn charge(&mut self, steps: usize) {
        for row in 0..self.rows {
            match self.steps_left[row].checked_sub(steps) {
                _ if !self.live[row] => {}
                Some(left) if self.depth < MAX_DEPTH => self.steps_left[row] = left,
                _ => self.end(row, Fate::Endless),
            }
        }
    }

    pub fn any_live(&self) -> bool {
        self.live.contains(&true)
    }

    /// Ends a row, if the current op applies to it.
    pub fn end(&mut self, row: usize, fate: Fate) {
        if std::mem::take(&mut self.live[row]) {
            self.fates[row] = fate;
        }
    }

    /// Runs `body`, which may [`keep`](Self::keep) fewer rows, and then brings back those that have not ended.
    pub fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.live.clone();
        let result = body(self);
        self.live = outer.into_iter().zip(&self.fates).map(|(live, &fate)| live && fate == Fate::Running).collect();
        result
    }

    /// Masks out the rows on which `condition` is not `wanted`.
    pub fn keep(&mut self, condition: &Batch, wanted: bool) {
        for row in 0..self.rows {
            match condition.single(row) {
                Some(bits) => self.live[row] &= (bits == 1) == wanted,
                None => self.end(row, Fate::Undecided),
            }
        }
    }

    /// Known bits as a batch of this run.
    pub fn batch(&self, ty: &Type, words: Words) -> Batch {
        let set = |bits| self.allowed(ty, bits);
        let cells = match self.precision {
            Precision::Exact => Cells::Exact(words),
            Precision::Sets => Cells::Sets(words.iter().map(set).collect()),
        };
        Batch { ty: ty.clone(), cells }
    }

    pub fn allowed(&self, ty: &Type, bits: u128) -> Allowed {
        Allowed::of(ty.element(), smallvec::smallvec![bits], !self.contract.moves_keep_nan_bits, Liberties::default())
    }

    /// The same bits in every element of every row.
    pub fn splat(&self, ty: &Type, bits: u128) -> Batch {
        self.batch(ty, Words::collect(ty.element(), std::iter::repeat_n(bits, self.rows * ty.count())))
    }
}
